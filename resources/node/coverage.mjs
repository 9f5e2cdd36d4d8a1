// Which statements and branches of the port a run reaches. The Python child's coverage.py is its counterpart.
const { clz32, imul } = Math;

export class Coverage {
  touched = [];
  left = Infinity; // How many more probes may run.

  constructor(size) {
    this.counts = new Uint32Array(size);
    this.known = new Uint32Array(size); // A bit for each order of magnitude of a count.
  }

  at(number) {
    if (--this.left < 0) throw new Error("The call runs for too long.");
    if (this.counts[number]++ === 0) this.touched.push(number);
  }

  test(number, value) {
    this.at(value ? number : number + 1);
    return !!value;
  }

  reached() {
    return [...this.touched];
  }

  begin(budget) {
    for (const number of this.touched) this.counts[number] = 0;
    this.touched = [];
    this.left = budget;
  }

  // A checksum of what was reached, and the numbers too if any of that is news.
  end() {
    let [path, isNews] = [0, false];
    for (const number of this.touched) {
      const bit = 1 << clz32(this.counts[number]);
      isNews ||= !(this.known[number] & bit);
      this.known[number] |= bit;
      path = (path + imul(number + 1, number + 0x9e3779b1)) | 0;
    }
    this.left = Infinity;
    return isNews ? { path, reached: this.touched } : { path };
  }
}

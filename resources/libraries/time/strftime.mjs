// strftime as the GNU C library has it, in the "C" locale.

const DAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTH_NAMES = "January February March April May June July August September October November December".split(" ");
const SHORTHANDS = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  n: "\n",
  r: "%I:%M:%S %p",
  R: "%H:%M",
  t: "\t",
  T: "%H:%M:%S",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
};

const daysInYear = (year) => (year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 366 : 365);

/** The ISO year and week, which are those of the week's Thursday. */
function isoWeek({ year, yearDay, weekday }) {
  const thursday = yearDay - 1 - weekday + 3;
  if (thursday < 0) return [year - 1, Math.floor((thursday + daysInYear(year - 1)) / 7) + 1];
  return thursday >= daysInYear(year) ? [year + 1, 1] : [year, Math.floor(thursday / 7) + 1];
}

/** A number, its usual width and what pads it. */
function numberFor(code, time) {
  const { year, month, day, hour, minute, second, weekday, yearDay } = time;
  return {
    C: [Math.floor(year / 100), 1],
    d: [day, 2],
    e: [day, 2, " "],
    g: [isoWeek(time)[0] % 100, 2],
    G: [isoWeek(time)[0], 1],
    H: [hour, 2],
    I: [hour % 12 || 12, 2],
    j: [yearDay, 3],
    k: [hour, 2, " "],
    l: [hour % 12 || 12, 2, " "],
    m: [month, 2],
    M: [minute, 2],
    s: [code === "s" && time.epoch(), 1],
    S: [second, 2],
    u: [weekday + 1, 1],
    U: [Math.floor((yearDay + 6 - ((weekday + 1) % 7)) / 7), 2],
    V: [isoWeek(time)[1], 2],
    w: [(weekday + 1) % 7, 1],
    W: [Math.floor((yearDay + 6 - weekday) / 7), 2],
    y: [((year % 100) + 100) % 100, 2],
    Y: [year, 1],
  }[code];
}

function textFor(code, time) {
  if (SHORTHANDS[code]) return formatTime(SHORTHANDS[code], time);
  const [day, month, half] = [DAY_NAMES[time.weekday], MONTH_NAMES[time.month - 1], time.hour < 12 ? "AM" : "PM"];
  const minutes = Math.floor(Math.abs(time.offset) / 60);
  const offset =
    (time.offset < 0 ? "-" : "+") + String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  const short = { a: day.slice(0, 3), b: month.slice(0, 3), h: month.slice(0, 3) };
  return {
    ...short,
    A: day,
    B: month,
    p: half,
    P: half.toLowerCase(),
    z: time.isDst < 0 ? "" : offset,
    Z: time.zone,
    "%": "%",
  }[code];
}

export function formatTime(format, time) {
  return format.replace(/%([-_0^#]*)(\d*)[EO]?(.)/gs, (whole, flags, width, code) => {
    const [number, usualWidth, usualPad = "0"] = numberFor(code, time) ?? [];
    const flag = flags.replace(/[#^]/g, "").at(-1);
    if (number !== undefined) {
      return String(number).padStart(
        Math.max(flag === "-" ? 0 : usualWidth, +width),
        flag === "0" ? "0" : flag ? " " : usualPad,
      );
    }
    let text = textFor(code, time) ?? whole;
    if (flags.includes("#") && "pZ".includes(code)) text = text.toLowerCase();
    else if (code !== "P" && (flags.includes("^") || (flags.includes("#") && "aAbBh".includes(code))))
      text = text.toUpperCase();
    return text.padStart(+width, flag === "0" ? "0" : " ");
  });
}

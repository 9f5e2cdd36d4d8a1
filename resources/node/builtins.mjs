// Notices built-ins that the port replaces. The replay shares them, and may then go wrong through no fault of its own.
const { getOwnPropertyDescriptor, getOwnPropertyNames } = Object;
const RELIED_ON = [
  "Array",
  "BigInt",
  "Map",
  "Number",
  "Object",
  "Reflect",
  "Set",
  "String",
  "Symbol",
  "WeakMap",
  "WeakSet",
];
const originals = [];

function note(label, owner, names = getOwnPropertyNames(owner ?? {})) {
  for (const name of names) {
    const { value } = getOwnPropertyDescriptor(owner, name);
    if (typeof value === "function" || owner === globalThis)
      originals.push({ label: label + name, owner, name, value });
  }
}

note("", globalThis, RELIED_ON);
for (const name of RELIED_ON) {
  note(`${name}.`, globalThis[name]);
  note(`${name}.prototype.`, globalThis[name].prototype);
}

// By index alone, since any method may be one of them.
export function replacedBuiltIns() {
  const labels = [];
  for (let index = 0; index < originals.length; index++) {
    const { label, owner, name, value } = originals[index];
    if (getOwnPropertyDescriptor(owner, name)?.value !== value) labels[labels.length] = label;
  }
  return labels;
}

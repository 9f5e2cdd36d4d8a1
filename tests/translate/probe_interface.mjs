// Reports what the port in the directory `argv[2]` lacks of `callables.json`. test_interfaces.py writes both.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const directory = process.argv[2];
const { MEMBERS } = await import(pathToFileURL(join(directory, "port.mjs")));
const { python } = await import(pathToFileURL(join(directory, "py-helpers.mjs")));
const callables = JSON.parse(readFileSync(join(directory, "callables.json"), "utf8"));
const report = { unsupported: [], silent: [] };

/** Whether `run` throws the error that no `except` catches. */
function isRefused(run) {
  try {
    run();
    return false;
  } catch (error) {
    return error.code === "ERR_UNTRANSLATED";
  }
}

function getSignature(callable) {
  if (!python.isClass(callable)) return python.signatureOf(python.parts().boundMethods.get(callable)?.callable ?? callable);
  const constructors = [callable, python.getattr(callable, "__new__"), python.getattr(callable, "__init__")];
  return constructors.map(python.signatureOf).find(Boolean);
}

function listMissingKeywords(callable, keywords) {
  const parsed = getSignature(callable);
  if (parsed === undefined) return keywords;
  const accepted = [...parsed.names.slice(parsed.positionalOnly), ...parsed.keywordOnly.map(({ name }) => name)];
  return parsed.doubleStar ? [] : keywords.filter((keyword) => !accepted.includes(keyword));
}

for (const [name, { attributes, keywords }] of Object.entries(callables)) {
  const owner = MEMBERS.get(name)();
  const publicNames = python.isClass(owner) ? attributes.filter((attribute) => !attribute.startsWith("_")) : [];
  const missingNames = publicNames.filter((attribute) => python.lookup(owner, attribute) === undefined);
  if (missingNames.length > 0) report.unsupported.push(`${name}: ${missingNames.join(" ")}`);
  for (const attribute of missingNames) {
    if (!isRefused(() => python.getattr(owner, attribute))) report.silent.push(`${name}.${attribute}`);
  }
  for (const [method, names] of Object.entries(keywords)) {
    if (method !== "" && (!publicNames.includes(method) || missingNames.includes(method))) continue;
    const callable = method === "" ? owner : python.getattr(owner, method);
    const label = method === "" ? name : `${name}.${method}`;
    const missingKeywords = listMissingKeywords(callable, (names ?? []).filter((key) => !/^(self|cls|_.*)$/.test(key)));
    const receiver = method !== "" && !python.parts().boundMethods.has(callable) ? [null] : [];
    const passKeyword = (key) => () => python.call(callable, ...receiver, python.keywords({ [key]: null }));
    const refused = missingKeywords.filter((key) => isRefused(passKeyword(key)));
    const others = missingKeywords.filter((key) => !refused.includes(key));
    if (refused.length > 0) report.unsupported.push(`${label}(): ${refused.join(" ")}`);
    if (others.length === 0) continue;
    // Without a signature, a function of `...args` reads its keywords itself.
    if (getSignature(callable) === undefined) report.unsupported.push(`${label}(...), unchecked: ${others.join(" ")}`);
    else report.silent.push(`${label}(): ${others.join(" ")}`);
  }
}
console.log(JSON.stringify(report));
process.exit();

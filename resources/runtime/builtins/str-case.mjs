// Letter case and classes of characters, from JavaScript's Unicode tables.

// Digits that are not decimal, such as superscripts, and ideographs with a numeric value. No property names these.
const OTHER_DIGITS =
  "\u00b2\u00b3\u00b9\u1369-\u1371\u19da\u2070\u2074-\u2079\u2080-\u2089\u2460-\u2468\u2474-\u247c\u2488-\u2490" +
  "\u24ea\u24f5-\u24fd\u24ff\u2776-\u277e\u2780-\u2788\u278a-\u2792\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}" +
  "\u{11052}-\u{1105a}\u{1f100}-\u{1f10a}";
const NUMERIC_IDEOGRAPHS =
  "\u3405\u3483\u382a\u3b4d\u4e00\u4e03\u4e07\u4e09\u4e5d\u4e8c\u4e94\u4e96\u4ebf\u4ec0\u4edf\u4ee8\u4f0d\u4f70" +
  "\u5104\u5146\u5169\u516b\u516d\u5341\u5343-\u5345\u534c\u53c1-\u53c4\u56db\u58f1\u58f9\u5e7a\u5efe\u5eff" +
  "\u5f0c-\u5f0e\u5f10\u62fe\u634c\u67d2\u6f06\u7396\u767e\u8086\u842c\u8cae\u8cb3\u8d30\u9621\u9646\u964c" +
  "\u9678\u96f6\uf96b\uf973\uf978\uf9b2\uf9d1\uf9d3\uf9fd\u{20001}\u{20064}\u{200e2}\u{20121}\u{2092a}\u{20983}" +
  "\u{2098c}\u{2099c}\u{20aea}\u{20afd}\u{20b19}\u{22390}\u{22998}\u{23b1b}\u{2626d}\u{2f890}";

const DIGITS = new RegExp(`^[\\p{Nd}${OTHER_DIGITS}]+$`, "u");
const NUMERALS = new RegExp(`^[\\p{N}${NUMERIC_IDEOGRAPHS}]+$`, "u");

export function isDigitText(text) {
  return DIGITS.test(text);
}

export function isNumericText(text) {
  return NUMERALS.test(text);
}

export function isLowerText(text) {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

export function isUpperText(text) {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}

export function isTitleText(text) {
  return /\p{Cased}/u.test(text) && !/\p{Cased}[\p{Uppercase}\p{Lt}]|(?<!\p{Cased})\p{Lowercase}/u.test(text);
}

// A character's title case, which for a few is not its upper case.
function titleCase(character) {
  const code = character.codePointAt(0);
  if (code >= 0x1c4 && code <= 0x1cc) return String.fromCharCode(code - ((code - 0x1c4) % 3) + 1);
  if (code >= 0x1f1 && code <= 0x1f3) return "\u01f2";
  if (code >= 0x10d0 && code <= 0x10ff) return character;
  const upper = character.toUpperCase();
  if (upper.length === character.length || code === 0x149) return upper;
  // An iota under a Greek letter stays there.
  const parts = character.normalize("NFD");
  if (!parts.endsWith("\u0345")) return upper[0] + upper.slice(1).toLowerCase();
  const title = `${upper.slice(0, -1)}\u0345`;
  return title.normalize("NFC").length === 1 ? title.normalize("NFC") : title;
}

// A sigma's lower case depends on whether it ends a word.
function lowerCaseAt(text, character, offset) {
  if (character !== "\u03a3") return character.toLowerCase();
  const final = /(?<=(?!\p{CI})\p{Cased}\p{CI}*)\u03a3(?!\p{CI}*(?!\p{CI})\p{Cased})/uy;
  final.lastIndex = offset;
  return final.test(text) ? "\u03c2" : "\u03c3";
}

export function titleText(text) {
  return text.replace(/(?<!\p{Cased})(\p{Cased})|\p{Cased}/gu, (character, first, offset) =>
    first ? titleCase(character) : lowerCaseAt(text, character, offset),
  );
}

export function capitalizeText(text) {
  if (text === "") return text;
  const [first] = text;
  return titleCase(first) + text.toLowerCase().slice(first.toLowerCase().length);
}

export function swapTextCase(text) {
  return text.replace(/(\p{Uppercase})|\p{Lowercase}/gu, (character, upper, offset) =>
    upper ? lowerCaseAt(text, character, offset) : character.toUpperCase(),
  );
}

// Cherokee folds to upper case, and the dotless i not at all.
export function foldTextCase(text) {
  return text.replace(/[A-Z]+|[^\0-\x7f\u0131]/gu, (part) => {
    const upper = part.toLowerCase().toUpperCase();
    return /\p{Script=Cherokee}/u.test(part) ? upper : [...upper].map((character) => character.toLowerCase()).join("");
  });
}

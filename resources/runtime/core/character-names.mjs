/** The characters that the port's strings name as `\N{...}`, for `re`. Null stands for a name that Unicode lacks. */
export const namedCharacters = new Map();

export function withCharacterNames(text, codes) {
  for (const [name, code] of codes) namedCharacters.set(name, code);
  return text;
}

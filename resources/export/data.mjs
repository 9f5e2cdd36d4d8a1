/** A result as plain data, with objects for Maps, to compare with a literal. */
export function data(value) {
  if (Array.isArray(value)) return Array.from(value, data);
  if (value instanceof Number) return Number(value);
  const entries = value instanceof Map ? [...value] : value?.constructor === Object && Object.entries(value);
  return entries ? Object.fromEntries(entries.map(([key, item]) => [key, data(item)])) : (value ?? null);
}

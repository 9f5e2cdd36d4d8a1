// Amounts of money, in whole cents.

export function formatCents(cents) {
  const sign = cents < 0 ? "-" : "";
  const whole = Math.floor(Math.abs(cents) / 100);
  const rest = Math.abs(cents) % 100;
  return `${sign}${whole}.${String(rest).padStart(2, "0")}`;
}

/** To the nearest cent, with halves rounded up. */
export function percentOf(cents, percent) {
  return Math.floor((cents * percent + 50) / 100);
}

/** Shares that add up exactly. The first ones take the odd cents. */
export function splitEvenly(cents, ways) {
  const share = cents / ways;
  const odd = cents - share * ways;
  const shares = [];
  for (let position = 0; position < ways; position++) {
    shares.push(position < odd ? share + 1 : share);
  }
  return shares;
}

// Who is on call, in a team that hands over every few days.

export function turnNumber(day, firstDay, daysPerTurn) {
  return Math.floor((day - firstDay) / daysPerTurn);
}

export function onCall(team, day, firstDay, daysPerTurn = 7) {
  const turn = turnNumber(day, firstDay, daysPerTurn);
  const seat = turn % team.length;
  return team[seat];
}

/** Each person's days, for those who have any. */
export function rota(team, days, firstDay, daysPerTurn = 7) {
  const duties = new Map();
  for (const day of days) {
    const person = onCall(team, day, firstDay, daysPerTurn);
    if (!duties.has(person)) duties.set(person, []);
    duties.get(person).push(day);
  }
  return duties;
}

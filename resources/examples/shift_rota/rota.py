"""Who is on call, in a team that hands over every few days."""


def turn_number(day, first_day, days_per_turn):
    return (day - first_day) // days_per_turn


def on_call(team, day, first_day, days_per_turn=7):
    turn = turn_number(day, first_day, days_per_turn)
    seat = turn % len(team)
    return team[seat]


def rota(team, days, first_day, days_per_turn=7):
    """Each person's days, for those who have any."""
    duties = {}
    for day in days:
        person = on_call(team, day, first_day, days_per_turn)
        duties.setdefault(person, []).append(day)
    return duties

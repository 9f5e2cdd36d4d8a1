"""Amounts of money, in whole cents."""


def format_cents(cents):
    sign = "-" if cents < 0 else ""
    whole, rest = divmod(abs(cents), 100)
    return f"{sign}{whole}.{rest:02d}"


def percent_of(cents, percent):
    """To the nearest cent, with halves rounded up."""
    return (cents * percent + 50) // 100


def split_evenly(cents, ways):
    """Shares that add up exactly. The first ones take the odd cents."""
    share = cents // ways
    odd = cents - share * ways
    shares = []
    for position in range(ways):
        shares.append(share + 1 if position < odd else share)
    return shares

"""Python ships no translations of these messages, so a port can leave `gettext` out."""


def _(message):
    return message


def ngettext(singular, plural, count):
    return singular if count == 1 else plural

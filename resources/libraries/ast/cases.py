import ast


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for text in [
    "1, -2.5e1, 0x_f, 1-2j,",
    " {'a': [None, (), (True,), {1}, set()], # note\n 2: {}} ",
    r"""'a\n\x41é\q' "\u00e9" r'\n'""",
    "b'\\xff\\u'",
    "'''a'\nb'''",
    "(...)",
    "{[]: 1}",
]:
    show(lambda: ast.literal_eval(text))
for text in ("name", "if", ""):
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError) as error:
        print(type(error))

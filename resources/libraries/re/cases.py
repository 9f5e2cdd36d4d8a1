import copy
import re
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: re.findall(r"(\w+)@(\w+)", "añe@x bob@y"))
show(lambda: re.split(r"(,)|;", "a,b;c", maxsplit=1))
show(lambda: re.split(r"\b", "a b"))
show(lambda: re.sub("x*", "-", "abxd"))
show(lambda: re.subn(r"(?P<a>.)(.)", r"\2\g<a>\n\101", "abcde", count=1))
show(lambda: re.sub(b"[a-c]", lambda m: m[0].upper(), b"abcd\xff"))
show(lambda: re.sub("a", r"\9", "a"))
show(lambda: re.sub("a", r"\q", "a"))
show(lambda: re.match("a", b"a"))
show(lambda: re.match("a", 1))
show(lambda: re.compile(1))
show(lambda: re.compile("a", re.I | re.M))
show(lambda: re.compile(b"(?x) a").flags)
show(lambda: re.compile("a\n("))
show(lambda: re.escape("a.b c-é_"))
show(lambda: (re.I, re.I | re.S, str(re.M), int(re.X), re.I & 2, f"{re.I:09b}", isinstance(re.I, int), re.I.name))
show(lambda: re.compile("a") == re.compile("a"))
match = re.compile(r"(?P<first>😀+)(?P<none>x)?(b)").search("a😀😀b😀", 1)
show(lambda: match)
show(lambda: match.span(3))
show(lambda: match.groups("-"))
show(lambda: match.groupdict())
show(lambda: match.group(0, "first"))
show(lambda: match[4])
show(lambda: match.start("none"))
show(
    lambda: (
        match.pos,
        match.endpos,
        match.lastindex,
        match.lastgroup,
        match.string,
        match.re.groups,
        dict(match.re.groupindex),
    )
)
show(lambda: match.expand(r"\3\g<none>!"))
show(lambda: copy.deepcopy(match) is match)
show(lambda: re.match(r"(?:(a)|b)*", "ab").groups())
show(lambda: re.match(r"(a)?(?(1)b|c)\1?", "c"))
show(lambda: re.match(r"(?>a*)a|(?:ab)++", "abab"))
show(lambda: re.match(r"(?i)(é)\1", "éÉ"))
show(lambda: len(re.match(r"(?:(a)|b)*", "ab" * 20000)[0]))
show(lambda: isinstance(match, re.Match))
show(lambda: re.findall(r"(?m)^\d+$", "1\n٢\r\n3"))
scanner = re.Scanner([(r"\d+", lambda _, text: int(text)), (r"[a-z]+", lambda _, text: text), (r"\s+", None)])
show(lambda: scanner.scan("12 ab 3 ?x"))
try:
    re.compile("a\n**")
except re.error as error:
    print(error.msg, error.pos, error.lineno, error.colno)
show(lambda: re.findall(r"[\N{EM DASH}a]", "a\N{EM DASH}"))
show(lambda: re.compile(r"a\N{NO SUCH}"))
show(lambda: (re.sub(b"(a)b", r"\1", b"abc"), re.sub(b"z", "x", b"abc")))
show(lambda: [re.compile("ab", 1).pattern, re.compile("a+?", 1)])
for source in [r"a\z", r"[\z]", r"\B", r"(a)(?(+1)a)", b"(?P<\xe9>a)", b"(?P<a>a)(?P=\xe9)", "(?P<1>a)"]:
    show(lambda: re.findall(source, source[:0]))
show(lambda: re.findall(r"\w\z", "a b\nc"))
show(lambda: re.sub("(a)", r"[\g<+1>]", "a"))
show(lambda: (re.error, ~re.I, re.RegexFlag(1), re.RegexFlag(3), re.compile("a", 1)))
show(lambda: re.Scanner([("(a)", "token")]).scan("aa"))
if sys.version_info >= (3, 15):
    show(lambda: (re.prefixmatch("a", "ab"), re.compile("b").prefixmatch("ab", pos=1), re.PatternError is re.error))

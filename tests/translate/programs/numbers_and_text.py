# ruff: noqa
import math
import string
import sys


def arithmetic(a, b):
    return [a + b, a - b, a * b, a // b, a % b, divmod(a, b), -a, abs(a), a & b, a | b, a ^ b, ~a, a >> 2, a << 40]


def factorial(n):
    result = 1
    for i in range(2, n + 1):
        result *= i
    return result


def root(a, b):
    return f"{-b / a} {a * b / 2} ${a}${{"


def rolling_hash(text):
    value = 0
    for character in text:
        value = (value * 911382323 + ord(character)) % 1_000_000_007
    return value


print(arithmetic(7, 2), arithmetic(-7, 2), arithmetic(7, -2))
print(arithmetic(2**70 + 1, 3), arithmetic(-(2**53), 2**33))
print(factorial(25), factorial(25) // factorial(23), factorial(30) / factorial(28), rolling_hash("a long enough text"))
print(root(-3, 0), root(2, 0))
print(7 / 2, 6 / 3, 7.5 // 2, -7.5 % 2, 2**-1, 2**0.5, 1e16, 1e-5, 0.1 + 0.2, float("inf"), -0.0, 10**20 * 1.0)
print(round(2.5), round(3.5), round(-0.5), round(2.675, 2), round(1250, -2), round(0.125, 2), int(-3.9), int(" 4_2 "))
print(pow(3, 200, 1000), pow(3, -1, 7), bin(-5), hex(255), oct(8), int("ff", 16), (255).bit_length(), sys.maxsize)
print(math.sqrt(16), math.floor(-2.5), math.ceil(2.1), math.gcd(12, 18), math.comb(60, 30), math.isqrt(10**30))
print(math.log(8, 2), math.hypot(3, 4), math.prod([2, 3]), math.isclose(0.1 + 0.2, 0.3), math.fsum([0.1] * 10))
print(min(3, 1, 2), max([1.5, 2.5]), max([], default=0), min("hello"), sum([0.5, 0.5]), sum(x > 1 for x in (1, 2, 3)))

name, count, ratio = "it's", 1234567, 2.0
print(f"{name!r:>10}|{count:,}|{ratio}|{ratio:.2f}|{count:#x}|{name:*^9}|{count=}|{ratio:{6}.{3}}|{{}}|`${{x}}`")
print("%s and %r: %5d|%-6.2f|%03d|%x|%%|%c" % (name, name, 42, ratio, 7, 255, 65), "%(a)s-%(b)d" % {"a": ratio, "b": 2})
print(
    "{} {} {x}".format(1, ratio, x=None), "{1}{0}{1}".format("a", "b"), "{:>{}}".format("a", 3), "{0[1]}".format([1, 2])
)
pattern = "{} is {:05.1f}"
print(pattern.format(True, 3), pattern.replace("{", "%").count("%"), "%s" % [1, 2], "%s" % (ratio,))
print([1.0, 2.5], (1,), {"k": (ratio, name)}, [None, True], {3, 1, 2}, set(), "a\n\\" + repr("a\n\\"), str(b"a\xff"))

text = "  Hello, wide\tWorld  "
print(text.split(), text.split(",", 1), text.strip(" Hd"), text.title(), text.swapcase(), text.partition("wide"))
print(text.find("o", 7), text.rfind("o"), text.count("l"), text.startswith(("x", " ")), text.replace("l", "$&", 2))
print("7".zfill(3), "a".center(4, "."), "a\nb\r\n".splitlines(), ["a-b", "c"], "x" * 3, "x" * -1, "ab" in text)
print("abc".translate(str.maketrans("ab", "AB", "c")), string.ascii_lowercase[:3], string.capwords("a b"), chr(955))
print([test() for test in ("12".isdigit, "a1".isalpha, "A1".isupper, " ".isspace)], "é".encode(), b"\xc3\xa9".decode())
data = b"key=value; other"
print(
    data.split(b"; "), data[0], data[:3].upper(), data.hex(), b"-".join([b"a", b"b"]), b"val" in data, bytes([65]) * 2
)
print(int.from_bytes(b"\x01\x00", "little"), (258).to_bytes(2, "big"), bytes.fromhex("6869"), data.startswith(b"key"))

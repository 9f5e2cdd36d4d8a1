"""The expressions that generated programs are made of. `<kind>` stands for any expression of that kind.

Sets that are printed or listed hold only numbers and tuples, since no others have a fixed order.
"""

import random
from collections.abc import Callable, Sequence


def _integer(chance: random.Random) -> int:
    edge = chance.choice([1, -1]) * 2 ** chance.choice([31, 32, 52, 53, 61, 63, 64]) + chance.randint(-2, 2)
    sizes = [9, 9, 300, 2**33, 2**53, 2**90]
    return chance.choice([edge, *(chance.randint(-size, size) for size in sizes)])


def _real(chance: random.Random) -> str:
    special = ["0.0", "-0.0", "1e16", "1e22", "5e-324", "1.7e308", "9007199254740992.0", "float('inf')", "0.5", "2.5"]
    plain = [chance.uniform(-9, 9), chance.randint(-99, 99) / 8, chance.randint(-9, 9), chance.randint(0, 9999) / 1000]
    scaled = chance.random() * 10.0 ** chance.randint(-12, 24)
    return chance.choice([chance.choice(special), *(repr(float(each)) for each in [*plain, scaled])])


def _letters(chance: random.Random, most: int) -> str:
    alphabet = chance.choice(["ab ", "aabB ,1", "aB \t\n\r,.'\"\\1_-", "aA éßΣǆ²٣😀😀\x85\xa0\uffee\0"])
    return "".join(chance.choices(alphabet, k=chance.randint(0, most)))


def _maybe(chance: random.Random, options: Sequence[str], share: float = 0.35) -> str:
    return chance.choice(options) if chance.random() < share else ""


def _spec(chance: random.Random, types: str) -> str:
    flags = _maybe(chance, ["<", ">", "^", "=", "*^", "0>", "0=", "😀<"]) + _maybe(chance, "+- ")
    flags += _maybe(chance, "z", 0.05) + _maybe(chance, "#", 0.2) + _maybe(chance, "0", 0.2)
    sizes = _maybe(chance, ["1", "7", "12"], 0.6) + _maybe(chance, ",_", 0.2)
    precision = _maybe(chance, [".0", ".1", ".3", ".17"], 0.5 if "f" in types else 0.1)
    return repr(flags + sizes + precision + _maybe(chance, types, 0.8))


def _percent(chance: random.Random) -> str:
    flags = "".join(chance.sample("-+ #0", chance.randint(0, 2)))
    sizes = _maybe(chance, ["3", "9"]) + _maybe(chance, [".0", ".2", ".12"])
    return f"%{flags}{sizes}{chance.choice('dixXoeEfFgGsra')}"


def _choice(*options: str) -> Callable[[random.Random], str]:
    return lambda chance: chance.choice(options)


LITERALS: dict[str, Callable[[random.Random], str]] = {
    "int": lambda chance: f"({_integer(chance)})",
    "small": lambda chance: f"({chance.randint(-6, 9)})",
    "count": lambda chance: str(chance.randint(0, 4)),
    "shift": lambda chance: str(chance.randint(0, 70)),
    "whole": lambda chance: (
        f"({chance.choice([0, 0, 0, 1, -1]) * 2 ** chance.choice([30, 31, 49, 53]) + chance.randint(-3, 8)})"
    ),
    "member": lambda chance: str(chance.randint(-5, chance.choice([12, 70, 5000]))),
    "float": lambda chance: f"({_real(chance)})",
    "bool": _choice("True", "False"),
    "str": lambda chance: repr(_letters(chance, chance.choice([4, 10, 10, 70]))),
    "part": lambda chance: repr(_letters(chance, 2)),
    "numeral": lambda chance: repr("".join(chance.choices("00112789__.e-+ xbfj٣", k=chance.randint(1, 5)))),
    "fields": lambda chance: repr("".join(chance.choices(["{", "}", "{}", "{0", "{a", "!r", ":", "[0]", ">4"], k=4))),
    "bytes": lambda chance: repr(
        _letters(chance, 8).encode(chance.choice(["utf-8", "utf-16"]))[: chance.randint(0, 12)]
    ),
    "octets": lambda chance: repr(_letters(chance, 2).encode()),
    "intspec": lambda chance: _spec(chance, "ddbxXone%"),
    "floatspec": lambda chance: _spec(chance, "eEfFgGn%"),
    "strspec": lambda chance: _spec(chance, "s"),
    "percent": lambda chance: repr(f"<{_percent(chance)}%%>"),
    "bytepercent": lambda chance: repr(_percent(chance).encode()),
    "encoding": _choice(
        *map(repr, ["utf-8", "UTF8", "ascii", "latin-1", "utf-16", "utf-16-be", "utf-32", "cp1252", "utf-8-sig"])
    ),
    "errors": _choice(*map(repr, ["strict", "ignore", "replace", "backslashreplace", "surrogateescape"])),
    "compare": _choice("==", "!=", "<", "<=", ">", ">="),
    "arithmetic": _choice("+", "-", "*", "//", "%"),
    "bitwise": _choice("&", "|", "^"),
    "setwise": _choice("&", "|", "^", "-"),
    "search": _choice("find", "rfind", "index", "rindex", "count"),
    "affix": _choice("startswith", "endswith"),
    "recase": _choice("upper", "lower", "title", "capitalize", "swapcase"),
    "trim": _choice("strip", "lstrip", "rstrip"),
    "pad": _choice("center", "ljust", "rjust"),
    "cut": _choice("split", "rsplit"),
    "test": _choice("isalpha", "isalnum", "isdigit", "isspace", "islower", "isupper", "istitle", "isascii"),
    "order": _choice("'big'", "'little'"),
}

# Kinds that stand for one of several others.
UNIONS: dict[str, list[str]] = {
    "number": ["<int>", "<small>", "<float>", "<bool>"],
    "mixed": ["<whole>", "<whole>", "<flag>", "2.0", "-0.0", "(<whole> / 2)", "(<whole> or None)"],
    "bound": ["<small>", "<small>", "None"],
    "step": ["", "", ":-1", ":2", ":<small>"],
    "slice": ["<bound>:<bound><step>", ":<small><step>", "<small>:"],
    "key": ["<count>", "<count>", "<bool>", "1.0", "-0.0", "<part>", "(<count>, <bool>)", "None", "<octets>", "<int>"],
    "element": ["<member>", "<member>", "<member>", "<int>", "<float>", "(<count>, <member>)", "<bool>"],
    "members": ["<member>, <member>, <member>", "<element>, <element>", "<members>, <member>, <element>"],
    "binary": ["<bytes>", "bytearray(<bytes>)"],
    "sized": ["<str>", "<list>", "<tuple>", "<dict>", "<set>", "<bytes>", "<range>"],
    "iterable": ["<list>", "<tuple>", "<set>", "<range>", "<bytes>"],
    "any": ["<number>", "<number>", "<sized>", "<sized>", "None", "<complex>", "<words>", "<binary>"],
    "value": ["<int>", "<float>", "<bool>", "<str>", "<list>", "<tuple>", "<dict>", "<set>", "<words>", "<other>"],
}

# The first form of a kind with no literal is used where the depth has run out.
FORMS: dict[str, str] = {
    "int": """
        (<int> <arithmetic> <int>) ; (<int> <arithmetic> <int>) ; (<int> <arithmetic> <small>) ; (<int> <bitwise> <int>)
        (<int> << <shift>) ; (<int> >> <shift>) ; (<int> ** <count>) ; (-<int>) ; (~<int>) ; abs(<int>) ; len(<sized>)
        (<bool> <arithmetic> <bool>) ; int(<float>) ; round(<float>) ; round(<int>, <small>) ; int(<numeral>)
        int(<numeral>, 0) ; int(<numeral>, 16) ; int(str(<int>)) ; pow(<int>, <small>, <int>) ; <int>.bit_length()
        <int>.bit_count() ; hash(<number>) ; hash(<tuple>) ; hash(frozenset(<set>)) ; sum(<list>) ; max(<int>, <int>)
        min(<list>) ; max(<list>, key=abs, default=0) ; <list>[<small>] ; <tuple>[<small>] ; <range>[<small>]
        <list>.index(<small>) ; <tuple>.count(<small>) ; <str>.<search>(<part>) ; ord(<str>[<small>])
        <str>.<search>(<part>, <bound>, <bound>) ; <binary>.<search>(<octets>, <bound>) ; <binary>[<small>]
        int.from_bytes(<bytes>, <order>, signed=<bool>) ; <dict>.get(<key>, 7) ; <dict>[<key>] ; (<int> or <int>)
        (<int> if <bool> else <int>) ; sum(v * v for v in <range>) ; divmod(<int>, <int>)[<bool>] ; (+<bool>)
    """,
    "whole": """
        (<whole> <arithmetic> <whole>) ; (<whole> <arithmetic> <small>) ; (<whole> <bitwise> <whole>) ; (<whole> & 255)
        (<whole> << <count>) ; (<whole> >> <count>) ; (-<whole>) ; abs(<whole>) ; min(<whole>, <whole>) ; (2 ** <shift>)
        max(<whole>, <flag>) ; (<whole> if <flag> else <whole>) ; (<whole> or <small>) ; (<flag> and <whole>)
        len(str(<whole>)) ; len(<row>) ; (<flag> <arithmetic> <whole>) ; (<mixed> // 2) ; (<mixed> * <small>)
        int(<mixed>) ; (<whole> ** <count>) ; sum(v <arithmetic> <whole> for v in range(<small>))
    """,
    "flag": """
        True ; False ; (<whole> <compare> <whole>) ; (<mixed> <compare> <mixed>) ; (not <mixed>) ; (<flag> & <flag>)
        (<whole> in <row>) ; (<mixed> is None) ; (<flag> or <flag>) ; (<row> == <row>) ; isinstance(<mixed>, int)
    """,
    "row": """
        [<whole>, 1] ; (<whole>,) ; 'ab' ; <row>[<small>:<small>] ; (<row> + <row>) ; (<row> * <flag>) ; f'{<whole>}'
        [f() for f in [lambda: v + <whole> for v in range(2)]] ; [<whole> for _ in <row>] ; (<row> or <row>)
    """,
    "float": """
        (<float> <arithmetic> <number>) ; (<number> <arithmetic> <float>) ; (<number> / <number>) ; (<int> / <int>)
        (<float> ** <small>) ; (<count> ** -1) ; (abs(<float>) ** 0.5) ; (-<float>) ; abs(<float>) ; float(<number>)
        round(<float>, <small>) ; float(<numeral>) ; float(repr(<float>)) ; float.fromhex(<float>.hex())
        sum([<float>, <number>, <number>]) ; max(<float>, <number>) ; abs(<complex>) ; <complex>.imag
    """,
    "complex": """
        complex(<small>, <float>) ; (<complex> + <number>) ; (<complex> * <complex>) ; (<complex> / <complex>)
        (<number> - <complex>) ; (<complex> ** <small>) ; complex(<numeral>) ; <complex>.conjugate() ; 2j
    """,
    "bool": """
        (<number> <compare> <number>) ; (<int> <compare> <int>) ; (<str> <compare> <str>) ; (<any> <compare> <any>)
        (<list> <compare> <list>) ; (<tuple> <compare> <tuple>) ; (<set> <compare> <set>) ; (<dict> == <dict>)
        (<binary> <compare> <binary>) ; (<small> < <number> <= <int>) ; (not <any>) ; bool(<any>) ; (<key> in <dict>)
        (<part> in <str>) ; (<number> not in <iterable>) ; (<octets> in <binary>) ; (<bool> and <bool>)
        (<bool> <bitwise> <bool>) ; <str>.<test>() ; <part>.<test>() ; <binary>.<test>() ; <part>.isnumeric()
        <part>.isidentifier() ; <part>.isprintable() ; <str>.<affix>((<part>, <part>)) ; <float>.is_integer()
        <str>.<affix>(<part>, <bound>, <bound>) ; <binary>.<affix>(<octets>, <bound>) ; any(<iterable>) ; all(<sized>)
        isinstance(<any>, (int, tuple)) ; isinstance(<number>, float) ; <set>.isdisjoint(<iterable>)
        (<range> == <range>) ; (<dict>.keys() <compare> <set>) ; (<dict>.get(<key>) is None)
    """,
    "str": """
        (<str> + <str>) ; (<part> * <small>) ; <str>[<small>] ; <str>[<slice>] ; str(<any>) ; repr(<any>) ; ascii(<str>)
        <str>.<recase>() ; <str>.casefold() ; <str>.<trim>() ; <str>.<trim>(<part>) ; <part>.<pad>(<small>)
        <part>.<pad>(<small>, <part>) ; <numeral>.zfill(<small>) ; <str>.replace(<part>, <part>) ; <part>.join(<words>)
        <str>.replace(<part>, <part>, <small>) ; <str>.expandtabs(<small>) ; <str>.removeprefix(<part>) ; hex(<int>)
        <str>.removesuffix(<part>) ; <str>.translate(str.maketrans('a😀', 'Σb', <part>)) ; bin(<int>) ; chr(<member>)
        format(<int>, <intspec>) ; format(<float>, <floatspec>) ; format(<number>, <floatspec>) ; f"{<int>:,}|{<float>}"
        format(<part>, <strspec>) ; format(<complex>, <floatspec>) ; (<percent> % <number>) ; (<percent> % (<any>,))
        <fields>.format(<list>, <small>, a=<part>) ; <binary>.decode(<encoding>, <errors>) ; <binary>.hex()
        <bytes>.hex(':', <small>) ; type(<any>).__name__ ; max(<words>) ; <float>.hex() ; ('%(a)s %%' % {'a': <any>})
    """,
    "bytes": """
        (<bytes> + <binary>) ; (<octets> * <small>) ; <bytes>[<slice>] ; <str>.encode() ; bytes(<list>) ; bytes(<small>)
        <str>.encode(<encoding>, <errors>) ; <int>.to_bytes(<small>, <order>, signed=<bool>) ; <bytes>.<recase>()
        <bytes>.<trim>() ; <bytes>.<trim>(<octets>) ; <octets>.<pad>(<small>) ; <bytes>.replace(<octets>, <octets>)
        <octets>.join(<binary>.<cut>()) ; bytes.fromhex(<numeral>) ; (<bytepercent> % <number>)
        bytes(memoryview(<binary>)[<slice>]) ; <bytes>.translate(None, <octets>) ; <str>.encode('unicode_escape')
    """,
    "list": """
        [<small>, <int>, <small>] ; [] ; (<list> + <list>) ; (<list> * <count>) ; <list>[<slice>] ; list(<iterable>)
        sorted(<list>) ; sorted(<list>, key=abs, reverse=<bool>) ; list(reversed(<list>)) ; list(map(abs, <list>))
        [v <arithmetic> <small> for v in <list>] ; [v for v in <range> if v % 2] ; list(filter(None, <list>))
        [*<tuple>, <small>] ; list(<dict>.values()) ; [i * v for i, v in enumerate(<list>, <small>)]
        [v - w for v, w in zip(<list>, <range>)]
    """,
    "words": """
        [<part>, <str>, <part>] ; <str>.<cut>() ; <str>.<cut>(<part>) ; <str>.<cut>(None, <small>) ; sorted(<words>)
        <str>.<cut>(<part>, maxsplit=<small>) ; <str>.splitlines(<bool>) ; list(<str>) ; sorted(set(<str>))
        list(<str>.partition(<part>)) ; list(<str>.rpartition(<part>)) ; sorted(<words>, key=len, reverse=True)
    """,
    "tuple": """
        (<small>, <int>) ; () ; (<small>,) ; (<tuple> + <tuple>) ; (<count> * <tuple>) ; <tuple>[<slice>]
        tuple(<iterable>) ; divmod(<int>, <int>) ; <float>.as_integer_ratio() ; slice(<bound>, <bound>, <bound>).indices(5)
    """,
    "range": "range(<small>) ; range(<small>, <small>) ; range(<small>, <small>, <small>) ; <range>[<slice>]",
    "dict": """
        {<key>: <small>, <key>: <int>, <key>: 3} ; {} ; (<dict> | <dict>) ; {**<dict>, <key>: 4} ; dict(<dict>, a=5)
        dict.fromkeys(<iterable>, 0) ; {v % 3: v for v in <range>} ; dict(zip(<words>, <list>)) ; <dict>.copy()
        dict(reversed(<dict>.items()))
    """,
    "set": """
        set([<members>]) ; {<member>, <member>, <member>, <member>, <member>} ; {<element>, <element>} ; set(<iterable>)
        (<set> <setwise> <set>) ; (<set> <setwise> <set>) ; <set>.union(<iterable>) ; <set>.intersection(<iterable>)
        <set>.difference(<iterable>) ; <set>.symmetric_difference(<iterable>) ; {v * <member> for v in range(<shift>)}
        <set>.copy() ; set(dict.fromkeys(<iterable>)) ; (dict.fromkeys(<iterable>).keys() <setwise> <set>)
    """,
    "other": """
        <complex> ; <bytes> ; <range> ; (<any> <arithmetic> <float>) ; (<any> + <any>) ; (<any> - <any>) ; <any>[<key>]
        (<any> <bitwise> <number>) ; divmod(<number>, <number>) ; <dict>.items() ; frozenset(<set>) ; len(<any>) ; -<any>
        <binary>.<cut>(<octets>, <small>) ; <binary>.partition(<octets>) ; <binary>.splitlines() ; (<any> and <any>)
        list(zip(<iterable>, <str>, strict=<bool>)) ; sorted([<any>, <any>]) ; int(<any>) ; float(<any>) ; {<any>: 1}
        sorted([<float>, float('nan'), <number>, <float>]) ; <bytes>.decode('unicode_escape') ; (<key> in <any>)
    """,
}

# Statements that change the variable `@` of a kind.
CHANGES: dict[str, str] = {
    "int": "@ += <int> ; @ -= <small> ; @ *= <small> ; @ //= <small> ; @ %= <int> ; @ ^= <int> ; @ <<= <count>",
    "float": "@ += <number> ; @ *= <number> ; @ /= <number> ; @ -= 1",
    "whole": "@ += 1 ; @ -= 1 ; @ += 8 ; @ += <flag> ; @ *= -1 ; @ //= 2 ; @ %= <whole> ; @ &= <whole> ; @ /= 1",
    "row": "@ += (1,) ; @ += 'c' ; @ += [2] ; @ *= <flag>",
    "str": "@ += <part>",
    "list": """
        @.append(<int>) ; @.extend(<range>) ; @ += (<small>,) ; @.insert(<small>, <small>) ; print(@.pop()) ; @.reverse()
        print(@.pop(<small>)) ; @.remove(<small>) ; @.sort(reverse=<bool>) ; @[<small>] = <int> ; @[<small>] += <int>
        @[<slice>] = <range> ; del @[<small>] ; del @[<slice>] ; @[0], @[-1] = @[-1], @[0]
    """,
    "dict": """
        @[<key>] = <int> ; @[<key>] += 1 ; del @[<key>] ; print(@.pop(<key>, None)) ; print(@.setdefault(<key>, 0))
        print(@.popitem()) ; @.update(<dict>) ; @ |= <dict>
    """,
    "set": """
        @.add(<element>) ; @.add(<member>) ; @.discard(<member>) ; @.remove(<count>) ; print(@.pop()) ; @ |= <set>
        @ -= <set> ; @ &= <set> ; @ ^= <set> ; @.update(<iterable>) ; @.difference_update(range(<shift>))
    """,
}

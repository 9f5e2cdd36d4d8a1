import sys
import unicodedata as data


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for character in "a٣½\u0301漢😀\U000e0fff":
    print(
        data.category(character),
        data.combining(character),
        data.east_asian_width(character),
        data.bidirectional(character),
        data.decomposition(character),
    )
    show(lambda: (data.name(character, None), data.numeric(character, None)))
    show(lambda: data.digit(character))
show(lambda: data.lookup("snowman"))
show(lambda: data.lookup("nope"))
show(lambda: ascii(data.normalize("NFKD", "é½")))
show(lambda: data.category("ab"))
show(lambda: data.name("ab"))
if sys.version_info >= (3, 15):
    for character in "a1\u094d\r😀\U000e0fff":
        print(data.block(character), data.grapheme_cluster_break(character), data.indic_conjunct_break(character))
        print(data.extended_pictographic(character), data.isxidstart(character), data.isxidcontinue(character))
    clusters = "e\u0301\r\n🇩🇪🇫👩\u200d💻क्षि\u1100\u1161x"
    for bounds in ((), (2,), (-5, -1), (9, 3)):
        print([(segment, segment.start, str(segment)) for segment in data.iter_graphemes(clusters, *bounds)])

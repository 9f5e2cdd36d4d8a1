import csv
import io


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


rows = [["a,b", 'c"d', 1.5, None, "e\nf"], [""], []]
for options in (
    {},
    {"quoting": csv.QUOTE_NONNUMERIC},
    {"dialect": "unix"},
    {"quoting": csv.QUOTE_NONE, "escapechar": "\\"},
    {"dialect": csv.excel_tab},
):
    stream = io.StringIO(newline="")
    show(lambda: csv.writer(stream, **options).writerows(rows))
    show(lambda: stream.getvalue())
    show(lambda: list(csv.reader(io.StringIO(stream.getvalue(), newline=""), **options)))
show(lambda: list(csv.DictReader(["a, b", "1, 2, 3"], skipinitialspace=True)))
show(lambda: list(csv.reader(['"a"b'], strict=True)))
show(lambda: csv.reader([], delimiter="ab"))
show(lambda: csv.Sniffer().sniff("a;b\n1;2\n").delimiter)


def format_row(row, **options):
    output = io.StringIO()
    csv.writer(output, **options).writerow(row)
    return output.getvalue()


for options in (
    {"delimiter": 1},
    {"quotechar": "ab"},
    {"escapechar": ""},
    {"lineterminator": 1},
    {"quoting": "a"},
    {"unknown": 1},
    {"delimiter": "\n"},
    {"delimiter": '"'},
    {"escapechar": '"'},
    {"quotechar": " ", "skipinitialspace": True},
    {"lineterminator": ";,"},
):
    show(lambda: list(csv.reader(["a"], **options)))
for quoting in range(7):
    show(lambda: list(csv.reader([r',"",1,"a",\.5,'], quoting=quoting, escapechar="\\")))
    for row in ([None, "", 1, "a\\"], [None], [""]):
        show(lambda: format_row(row, quoting=quoting, escapechar="\\"))
        show(lambda: format_row(row, quoting=quoting, delimiter=" ", skipinitialspace=True))

import argparse
import getopt
import optparse
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


parser = argparse.ArgumentParser(prog="tool", description="Does things.", exit_on_error=False)
parser.add_argument("files", nargs="*", help="what to read")
parser.add_argument("-n", "--number", type=int, default=1, help="how many (%(default)s)")
parser.add_argument("-v", action="count")
show(lambda: parser.parse_args(["-vv", "--num=3", "a"]))
show(lambda: parser.parse_args(["-n", "x"]))
show(lambda: getopt.getopt(["-ab1", "--long", "c"], "ab:", ["long"]))
show(lambda: getopt.getopt(["-z"], ""))
parser.print_help()
old_parser = optparse.OptionParser()
old_parser.add_option("-n", type="int")
show(lambda: old_parser.parse_args(["-n2", "a"])[0].n)

tool = argparse.ArgumentParser(prog="tool", exit_on_error=False, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
tool.add_argument("--mode", choices=["fast", "slow"], default="fast", help="how to run")
tool.add_argument("--cache", action=argparse.BooleanOptionalAction)
tool.add_subparsers(dest="command").add_parser("run", aliases=["r"], help="run it").add_argument("count", type=int)
print(tool.format_help(), tool.parse_args(["--no-cache", "r", "-1"]))
if sys.version_info >= (3, 14):
    tool.suggest_on_error = True
for words in (["--mode", "fsat"], ["walk"]):
    try:
        tool.parse_args(words)
    except argparse.ArgumentError as error:
        print(error)

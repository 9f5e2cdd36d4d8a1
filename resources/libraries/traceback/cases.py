import sys
import traceback

try:
    {}["a"]
except KeyError as error:
    print(traceback.format_exception_only(error), traceback.format_exc().splitlines()[-1])

try:
    try:
        raise SyntaxError("inner")
    except SyntaxError as error:
        raise ValueError("outer") from error
except ValueError as error:
    print([line for line in traceback.format_exception(type(error), error, error.__traceback__) if line[0] != " "])
    print(traceback.format_exc(chain=False).count("Error:"))
group = ExceptionGroup("both", [ValueError("a\nb"), KeyError()])
group.add_note("first\nsecond")
print(traceback.format_exception_only(group), traceback.format_exc())
if sys.version_info >= (3, 13):
    print(traceback.format_exception_only(group, show_group=True))

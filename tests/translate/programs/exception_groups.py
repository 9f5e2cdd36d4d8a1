"""`except*`."""

import sys


def create_group():
    return ExceptionGroup("outer", [ValueError(1), TypeError(2), ExceptionGroup("inner", [ValueError(3), KeyError(4)])])


def handle_all():
    try:
        raise create_group()
    except* ValueError as group:
        print("value", repr(group), sys.exc_info()[1] is group)
    except* (TypeError, LookupError) as group:
        print("other", repr(group))
    except* Exception:
        print("unreachable")
    else:
        print("unreachable")
    finally:
        print("finally")


def handle_part():
    try:
        raise create_group()
    except* ValueError:
        pass


def reraise_part():
    try:
        raise create_group()
    except* ValueError:
        raise
    except* TypeError:
        pass


def raise_by_name():
    try:
        raise create_group()
    except* ValueError as group:
        raise group


def raise_other():
    try:
        raise create_group()
    except* ValueError:
        raise OSError("new")
    except* Exception:
        pass


def handle_bare(error):
    try:
        raise error
    except* ValueError as group:
        print(repr(group))
    except* TypeError:
        raise


def run_without_error():
    try:
        print("body")
    except* ValueError:
        print("unreachable")
    else:
        print("else")


def catch_group():
    try:
        raise create_group()
    except* ExceptionGroup:
        pass


for run in (
    handle_all,
    handle_part,
    reraise_part,
    raise_by_name,
    raise_other,
    lambda: handle_bare(ValueError(1)),
    lambda: handle_bare(TypeError(1)),
    lambda: handle_bare(KeyError(1)),
    run_without_error,
    catch_group,
):
    try:
        run()
    except Exception as error:
        print("raised", repr(error), repr(error.__context__) if isinstance(error, OSError) else "")

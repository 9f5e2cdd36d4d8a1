"""As much of `unittest` and `test.support` as cpython.py needs. It is translated along with the tests."""

import re
import sys

verbose = False
MAX_Py_ssize_t = sys.maxsize
_cleanups = []


class SkipTest(Exception):
    pass


class TestFailed(Exception):
    pass


class _AlwaysEqual:
    def __eq__(self, other):
        return True

    def __ne__(self, other):
        return False


class _NeverEqual:
    def __eq__(self, other):
        return False

    def __ne__(self, other):
        return True

    def __hash__(self):
        return 1


ALWAYS_EQ, NEVER_EQ = _AlwaysEqual(), _NeverEqual()


class _Raises:
    def __init__(self, expected, pattern):
        self.expected, self.pattern = expected, pattern

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if kind is None:
            raise AssertionError(f"{self.expected} not raised")
        if not issubclass(kind, self.expected):
            return False
        if self.pattern is not None and not re.search(self.pattern, str(error)):
            raise AssertionError(f"{self.pattern!r} does not match {str(error)!r}")
        self.exception = error
        return True


class _SubTest:
    def __enter__(self):
        return self

    def __exit__(self, *details):
        return False


def _assertion(holds, wording):
    def check(self, first, second, msg=None):
        if not holds(first, second):
            raise AssertionError(f"not {first!r} {wording} {second!r}")

    return check


class TestCase:
    failureException = AssertionError

    assertEqual = assertListEqual = assertDictEqual = assertSetEqual = _assertion(lambda a, b: a == b, "==")
    assertNotEqual = _assertion(lambda a, b: a != b, "!=")
    assertIs = _assertion(lambda a, b: a is b, "is")
    assertIsNot = _assertion(lambda a, b: a is not b, "is not")
    assertIn = _assertion(lambda a, b: a in b, "in")
    assertNotIn = _assertion(lambda a, b: a not in b, "not in")
    assertLess = _assertion(lambda a, b: a < b, "<")
    assertLessEqual = _assertion(lambda a, b: a <= b, "<=")
    assertGreater = _assertion(lambda a, b: a > b, ">")
    assertGreaterEqual = _assertion(lambda a, b: a >= b, ">=")
    assertIsInstance = _assertion(lambda a, b: isinstance(a, b), "an instance of")
    assertNotIsInstance = _assertion(lambda a, b: not isinstance(a, b), "no instance of")
    assertSequenceEqual = _assertion(lambda a, b: list(a) == list(b), "has the items of")
    assertRegex = _assertion(lambda a, b: re.search(b, a), "matches")

    def setUp(self):
        pass

    def tearDown(self):
        pass

    def addCleanup(self, action, *args):
        _cleanups.append((action, args))

    def fail(self, msg=None):
        raise AssertionError(msg)

    def skipTest(self, reason):
        raise SkipTest(reason)

    def subTest(self, *labels, **values):
        return _SubTest()

    def assertTrue(self, value, msg=None):
        self.assertIs(bool(value), True)

    def assertFalse(self, value, msg=None):
        self.assertIs(bool(value), False)

    def assertIsNone(self, value, msg=None):
        self.assertIs(value, None)

    def assertIsNotNone(self, value, msg=None):
        self.assertIsNot(value, None)

    def assertAlmostEqual(self, first, second, places=7, msg=None):
        if first != second and round(abs(second - first), places) != 0:
            raise AssertionError(f"{first!r} is not near {second!r}")

    def assertRaises(self, expected, /, *args, **kwargs):
        return self.assertRaisesRegex(expected, None, *args, **kwargs)

    def assertRaisesRegex(self, expected, pattern, /, *args, **kwargs):
        if not args:
            return _Raises(expected, pattern)
        with _Raises(expected, pattern):
            args[0](*args[1:], **kwargs)
        return None


def run(cls, name):
    case = cls()
    case.setUp()
    try:
        getattr(case, name)()
        case.tearDown()
    finally:
        while _cleanups:
            action, args = _cleanups.pop()
            action(*args)

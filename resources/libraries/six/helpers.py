"""`six` as it is on Python 3. The original makes its modules while it runs, which a port cannot."""

import functools
import io
import operator
import sys
import types
from builtins import callable as callable
from builtins import next as next

PY2 = False
PY3 = PY34 = True
MAXSIZE = sys.maxsize
string_types = (str,)
integer_types = (int,)
class_types = (type,)
text_type = str
binary_type = bytes

BytesIO = io.BytesIO
StringIO = io.StringIO
Iterator = object
advance_iterator = next
create_bound_method = types.MethodType
iterbytes = iter
print_ = print
unichr = chr
wraps = functools.wraps

byte2int = operator.itemgetter(0)
indexbytes = operator.getitem
get_method_function = operator.attrgetter("__func__")
get_method_self = operator.attrgetter("__self__")
get_function_code = operator.attrgetter("__code__")
get_function_defaults = operator.attrgetter("__defaults__")
viewitems = operator.methodcaller("items")
viewkeys = operator.methodcaller("keys")
viewvalues = operator.methodcaller("values")


def b(text):
    return text.encode("latin-1")


def u(text):
    return text


def int2byte(number):
    return bytes((number,))


def ensure_binary(s, encoding="utf-8", errors="strict"):
    if not isinstance(s, (str, bytes)):
        raise TypeError(f"not expecting type '{type(s)}'")
    return s.encode(encoding, errors) if isinstance(s, str) else s


def ensure_text(s, encoding="utf-8", errors="strict"):
    if not isinstance(s, (str, bytes)):
        raise TypeError(f"not expecting type '{type(s)}'")
    return s.decode(encoding, errors) if isinstance(s, bytes) else s


ensure_str = ensure_text
get_unbound_function = python_2_unicode_compatible = u


def iteritems(mapping, **options):
    return iter(mapping.items(**options))


def iterkeys(mapping, **options):
    return iter(mapping.keys(**options))


def itervalues(mapping, **options):
    return iter(mapping.values(**options))


def iterlists(mapping, **options):
    return iter(mapping.lists(**options))


def reraise(tp, value, tb=None):
    raise tp() if value is None else value


def raise_from(value, from_value):
    raise value from from_value


def with_metaclass(meta, *bases):
    class Replacing(type):
        def __new__(cls, name, _, namespace):
            return meta(name, types.resolve_bases(bases), namespace)

        @classmethod
        def __prepare__(cls, name, _):
            return meta.__prepare__(name, bases)

    return type.__new__(Replacing, "temporary_class", (), {})


def add_metaclass(metaclass):
    def rebuild(cls):
        slots = cls.__dict__.get("__slots__", ())
        dropped = {"__dict__", "__weakref__", *([slots] if isinstance(slots, str) else slots)}
        namespace = {name: value for name, value in cls.__dict__.items() if name not in dropped}
        return metaclass(cls.__name__, cls.__bases__, {**namespace, "__qualname__": cls.__qualname__})

    return rebuild

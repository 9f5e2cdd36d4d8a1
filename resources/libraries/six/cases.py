import six
from six.moves import range, urllib, zip_longest
from six.moves.urllib.parse import quote


class Meta(type):
    pass


class First(six.with_metaclass(Meta, dict)):
    pass


@six.add_metaclass(Meta)
class Second:
    size = 1


print(type(First), First.__bases__, type(Second), Second().size, six.PY2, six.string_types, list(six.iteritems({1: 2})))
print(range(2), list(zip_longest("a", "")), quote("a b"), urllib.parse.unquote("%41"), six.moves.reduce(max, "ab"))
print(six.ensure_str(b"a"), six.b("é"), six.int2byte(65), six.next(iter("a")), six.callable(len))

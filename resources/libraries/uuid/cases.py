import sys
import uuid


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


value = uuid.UUID("{12345678-1234-5678-1234-567812345678}")
show(
    lambda: (
        value,
        value.int,
        value.bytes_le,
        value.fields,
        value.is_safe,
        uuid.uuid5(uuid.NAMESPACE_DNS, "a"),
        uuid.uuid3(uuid.NAMESPACE_URL, "a").hex,
        uuid.uuid4().version,
    )
)
show(lambda: uuid.UUID("x"))
show(lambda: setattr(value, "int", 1))

if sys.version_info >= (3, 14):
    first, second = uuid.uuid7(), uuid.uuid7()
    print(first.version, first < second, uuid.uuid6(1, 2).version, uuid.uuid8(1, 2, 3), uuid.NIL, uuid.MAX)
print(uuid.uuid1(1, 2).version, uuid.uuid1(1, 2).node)

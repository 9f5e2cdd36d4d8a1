import hashlib
import hmac
import secrets
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


digest = hashlib.sha256(b"a")
digest.copy().update(b"x")
digest.update(bytearray(b"b"))
show(
    lambda: (
        digest.hexdigest(),
        digest.name,
        digest.block_size,
        hashlib.new("md5", b"a", usedforsecurity=False).digest(),
        hashlib.shake_128(b"").hexdigest(4),
    )
)
show(lambda: hashlib.sha1("a"))
show(lambda: hashlib.new("nope"))
show(lambda: hmac.new(b"key", b"message", hashlib.sha1).hexdigest())
show(lambda: hmac.digest(b"k" * 99, b"m", "sha256"))
show(lambda: hmac.compare_digest("a", "a"))
show(lambda: hashlib.pbkdf2_hmac("sha1", b"p", b"s", 2))
show(lambda: len(secrets.token_hex(4)))
show(lambda: hashlib.md5(string=b"a").hexdigest())
if sys.version_info >= (3, 14):
    show(lambda: hashlib.sha1(data=b"a").hexdigest())
    show(lambda: hashlib.md5(b"a", string=b"a"))

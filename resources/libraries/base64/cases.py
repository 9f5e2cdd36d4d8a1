import base64
import sys

data = bytes(range(240, 256))
for encode, decode in [
    (base64.b64encode, base64.b64decode),
    (base64.urlsafe_b64encode, base64.urlsafe_b64decode),
    (base64.b32encode, base64.b32decode),
    (base64.b16encode, base64.b16decode),
    (base64.b85encode, base64.b85decode),
    (base64.a85encode, base64.a85decode),
    (base64.encodebytes, base64.decodebytes),
]:
    print(encode(data), decode(encode(data)) == data)
print(base64.b64encode(data, b"-_"), base64.b64decode("-_-_", "-_"), base64.b32decode("mfrgg===", casefold=True))
if sys.version_info >= (3, 15):
    print(base64.b64encode(data, padded=False, wrapcol=8), base64.urlsafe_b64decode("YQ"), base64.z85encode(data))
    print(base64.b16decode("61 62", ignorechars=b" "), base64.b16encode(data, wrapcol=6), base64.b32hexencode(data))
    print(base64.b64decode("Y Q", padded=False, ignorechars=b" ", canonical=True), base64.z85decode("HelloWorld"))

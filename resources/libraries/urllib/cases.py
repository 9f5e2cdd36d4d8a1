import sys
import urllib.parse
from urllib import parse


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


parts = parse.urlparse("https://me:pw@Example.test:8080/a;b?x=1&x=%C3%A9+#f")
show(lambda: (parts, parts.hostname, parts.port, parse.parse_qs(parts.query), parts._replace(query="").geturl()))
show(lambda: parse.urlsplit("//[::1]:x").port)
show(lambda: parse.urlsplit(b"a://b/c"))
show(
    lambda: (
        parse.quote("é /?", safe=""),
        parse.unquote("%E9%C3%A9"),
        parse.urlencode({"a b": [1, 2]}, doseq=True),
        parse.urljoin("http://a/b/c", "../d"),
    )
)

show(lambda: urllib.parse.urlsplit("http://[::1]:80/a?#").geturl())
show(lambda: urllib.parse.urlsplit("http://[a]/"))
show(
    lambda: (
        urllib.parse.parse_qs(b"a=1&a=%ff"),
        urllib.parse.urljoin("http://a/b?c", "#"),
        urllib.parse.urldefrag("a#b"),
    )
)
if sys.version_info >= (3, 15):
    show(lambda: urllib.parse.urlsplit("//a/b?", missing_as_none=True))

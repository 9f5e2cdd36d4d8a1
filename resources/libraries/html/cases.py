import html
from html.parser import HTMLParser


class Printer(HTMLParser):
    def handle_starttag(self, tag, attrs):
        print(tag, attrs, self.getpos())

    def handle_data(self, data):
        print(repr(data))


print(html.escape("<a href='&'>"), html.unescape("&eacute &#x1F600; &notit; &#128;"))
Printer().feed("<!doctype html><P class=a b>x &amp; y<br/><script>a<b</script>")

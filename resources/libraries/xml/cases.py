from xml.etree import ElementTree
from xml.sax import saxutils


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


root = ElementTree.Element("a", x='"')
ElementTree.SubElement(root, "b").text = "<é>"
show(lambda: (ElementTree.tostring(root), root.findtext("b"), saxutils.escape("<&>"), saxutils.quoteattr("a'b")))

import fnmatch
import sys

print(
    fnmatch.filter(["a.py", "b.txt", "ab.pyc"], "[!b]*.p?*"),
    fnmatch.translate("a*b*c"),
    fnmatch.fnmatch("axbxc", "a*b*c"),
)

print(fnmatch.translate("a*b*[!c-e]?"))
if sys.version_info >= (3, 14):
    print(fnmatch.filterfalse(["a.py", "b.txt"], "*.py"))

import glob
import os
import sys
import tempfile

with tempfile.TemporaryDirectory() as folder:
    os.makedirs(os.path.join(folder, "a", "b1"))
    print(glob.glob("**/b[0-9]", root_dir=folder, recursive=True), glob.escape("a*"))

if sys.version_info >= (3, 13):
    print(glob.translate("**/[!a]*.py", recursive=True))

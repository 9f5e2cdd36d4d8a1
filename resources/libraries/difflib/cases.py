import difflib

old, new = ["one\n", "two\n", "three\n"], ["one\n", "too\n", "tree\n", "four\n"]
print("".join(difflib.unified_diff(old, new, "a", "b")), "".join(difflib.ndiff(old, new)))
matcher = difflib.SequenceMatcher(None, "abxcd", "abcd")
print(matcher.ratio(), matcher.get_matching_blocks(), difflib.get_close_matches("appel", ["ape", "apple", "peach"]))

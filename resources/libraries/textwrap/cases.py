import textwrap

text = "The quick brown fox--jumps over the well-known lazy dog. Averyveryverylongword!"
print(textwrap.wrap(text, 14), textwrap.shorten(text, 25), textwrap.fill(text, 30, initial_indent="* ", max_lines=2))
print(repr(textwrap.dedent("  a\n   b\n\n")), repr(textwrap.indent("a\n\nb", "> ")))

print(
    textwrap.shorten("one two three four", 12), textwrap.indent("a\n \nb", "> "), repr(textwrap.dedent("\t a\n \n\t b"))
)

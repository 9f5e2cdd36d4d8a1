"""`locale.normalize` needs this function, which recent interpreters implement in C."""


def normalize_encoding(encoding):
    name = encoding.decode("ascii") if isinstance(encoding, bytes) else encoding
    words = "".join(character if character.isalnum() or character == "." else " " for character in name).split()
    return "".join(character for character in "_".join(words) if character.isascii())

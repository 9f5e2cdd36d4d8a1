"""Random data and options for the Base64, Base32, Base85 and hexadecimal codecs."""

import binascii
import random
import sys

generator = random.Random(1)


def show_call(function, data, **choices):
    options = {name: generator.choice(values) for name, values in choices.items() if generator.random() < 0.6}
    try:
        result = function(data, **options)
    except binascii.Error as error:
        result = error
    print(data, options, result)


def generate_bytes(alphabet):
    return bytes(generator.choices(alphabet, k=generator.randrange(12)))


FLAGS = [False, True]
for _ in range(400):
    if sys.version_info >= (3, 15):
        decoding = {"ignorechars": [b"", b" ", b"= ", b"A"], "canonical": FLAGS}
        show_call(binascii.a2b_base64, generate_bytes(b"AAQQRYg== "), strict_mode=FLAGS, padded=FLAGS, **decoding)
        show_call(
            binascii.a2b_base32, generate_bytes(b"AAQQMM7 ") + generate_bytes(b"=====A"), padded=FLAGS, **decoding
        )
        show_call(binascii.a2b_base85, generate_bytes(b"0000AAab|~ "), **decoding)
        text = generate_bytes(b"!!!!!!!AAbsuzy ") + generator.choice([b"", b"~>"])
        show_call(
            binascii.a2b_ascii85, generator.choice([b"", b"", b"<~"]) + text, adobe=FLAGS, foldspaces=FLAGS, **decoding
        )
        show_call(binascii.a2b_hex, generate_bytes(b"0123aaF "), ignorechars=[b" ", b"a"])
        data, widths = generate_bytes(generator.choice([b"\0", b" ", b"\0 a\xff"])), range(11)
        show_call(binascii.b2a_base64, data, padded=FLAGS, wrapcol=widths, newline=FLAGS)
        show_call(binascii.b2a_base32, data, padded=FLAGS, wrapcol=widths, alphabet=[binascii.BASE32HEX_ALPHABET])
        show_call(binascii.b2a_base85, data, pad=FLAGS, wrapcol=widths, alphabet=[binascii.Z85_ALPHABET])
        show_call(binascii.b2a_ascii85, data, pad=FLAGS, wrapcol=widths, adobe=FLAGS, foldspaces=FLAGS)
    show_call(binascii.a2b_base64, generate_bytes(b"AAQQRYg== "), strict_mode=FLAGS)
    show_call(binascii.a2b_hex, generate_bytes(b"0123456789aFg"))

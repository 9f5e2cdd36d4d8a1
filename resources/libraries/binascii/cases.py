import binascii


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: binascii.hexlify(b"abc", "-"))
show(lambda: binascii.unhexlify("6162"))
show(lambda: binascii.unhexlify("6"))
show(lambda: binascii.b2a_base64(b"\xffab!"))
show(lambda: (binascii.crc32(b"abc", 5), binascii.crc_hqx(b"abc", 0)))
show(lambda: binascii.a2b_qp(b"a=3D=\nb_"))
for text in ("YQ==", "YQ", "Y", "Y Q=\n=x", "é", "YWI=YQ=="):
    show(lambda: binascii.a2b_base64(text))
    show(lambda: binascii.a2b_base64(text, strict_mode=True))

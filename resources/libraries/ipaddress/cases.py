import ipaddress


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        ipaddress.ip_address("192.0.2.1") + 1,
        ipaddress.ip_address("2001:db8::1").exploded,
        list(ipaddress.ip_network("192.0.2.0/30").hosts()),
    )
)
show(lambda: ipaddress.ip_address("1.2.3"))

print(
    ipaddress.ip_address("::ffff:1.2.3.4"),
    ipaddress.ip_address("192.0.0.9").is_global,
    f"{ipaddress.ip_address('1.2.3.4'):#x}",
)

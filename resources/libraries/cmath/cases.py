import cmath


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for z in (-4, 3 + 4j, -1.5 - 2j):
    print(cmath.sqrt(z), cmath.polar(z), cmath.exp(z), cmath.log(z), cmath.isclose(cmath.rect(*cmath.polar(z)), z))
print(cmath.pi, cmath.isinf(complex(0, cmath.inf)))
show(lambda: cmath.log(0))
show(lambda: cmath.rect(1, cmath.inf))

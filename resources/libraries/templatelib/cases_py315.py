from string.templatelib import Interpolation, Template, convert


def render(template):
    parts = []
    for part in template:
        match part:
            case Interpolation(value, _, conversion, spec):
                parts.append(format(convert(value, conversion), spec))
            case str():
                parts.append(part)
    return "".join(parts)


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


width = 6
for compute in (
    lambda: t"a{width!r:>{width}}b{width=}{1 + 2}",
    lambda: (t"", t"a{1}", list(t"{1}{2}a"), t"a{1}" + t"b{2}", t"{1}{'x'}".values, rt"\n{1}".strings),
    lambda: (render(t"{'é'!a} {3.14159:.2f} {width:>{width}}"), isinstance(t"", Template), t"a" == t"a"),
    lambda: Template("a", "b", Interpolation(1), Interpolation(2, "x", "r", ">3")),
    lambda: t"a" + "b",
    lambda: Template(1),
):
    show(compute)

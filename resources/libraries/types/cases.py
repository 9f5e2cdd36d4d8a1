import types


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


space = types.SimpleNamespace(a=1, name="n")
proxy = types.MappingProxyType({"a": 1})
show(lambda: (space, space == types.SimpleNamespace(name="n", a=1), vars(space)))
show(lambda: (proxy, proxy["a"], dict(proxy), proxy == {"a": 1}, proxy.get("b")))
show(lambda: proxy.pop)
show(lambda: types.MethodType(lambda self, n: self.a + n, space)(2))
show(lambda: [isinstance(value, types.FunctionType) for value in (show, len, int)])
show(lambda: isinstance((x for x in ""), types.GeneratorType))
show(lambda: types.new_class("Made", (dict,), exec_body=lambda body: body.update(size=3)).size)

"""Context variables for one thread. Tasks share the context."""

_UNSET = object()


class Token:
    MISSING = _UNSET

    def __init__(self, var, old_value):
        self.var = var
        self.old_value = old_value
        self._used = False

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.var.reset(self)


class ContextVar:
    def __init__(self, name, *, default=_UNSET):
        self.name = name
        self._default = default
        self._value = _UNSET

    def get(self, default=_UNSET, /):
        for value in (self._value, default, self._default):
            if value is not _UNSET:
                return value
        raise LookupError(self)

    def set(self, value, /):
        token = Token(self, self._value)
        self._value = value
        return token

    def reset(self, token, /):
        if token._used:
            raise RuntimeError(f"{token!r} has already been used once")
        if token.var is not self:
            raise ValueError(f"{token!r} was created by a different ContextVar")
        token._used = True
        self._value = token.old_value

    def __class_getitem__(cls, item):
        return cls

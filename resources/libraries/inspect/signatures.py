"""Finding a callable's signature without code objects. `Signature` and `Parameter` are the interpreter's."""

import functools
from inspect import (
    Parameter,
    _defined_method,
    _get_annotations,
    _is_compiled,
    _parameters,
    _signature_bound_method,
    _signature_get_partial,
    isfunction,
    ismethod,
    unwrap,
)


def _signature_from_callable(obj, *, sigcls, follow_wrapper_chains=True, skip_bound_arg=True, **options):
    def signature_of(inner):
        return _signature_from_callable(inner, sigcls=sigcls, follow_wrapper_chains=follow_wrapper_chains, **options)

    def without_self(function):
        found = signature_of(function)
        return _signature_bound_method(found) if skip_bound_arg else found

    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if ismethod(obj):
        return without_self(obj.__func__)
    if follow_wrapper_chains:
        obj = unwrap(obj, stop=lambda inner: hasattr(inner, "__signature__") or ismethod(inner))
        if ismethod(obj):
            return signature_of(obj)
    declared = getattr(obj, "__signature__", None)
    if declared is not None:
        if not isinstance(declared, sigcls):
            raise TypeError(f"unexpected object {declared!r} in __signature__ attribute")
        return declared
    if isfunction(obj) or _is_compiled(obj):
        return _own_signature(obj, sigcls, **options)
    if isinstance(obj, functools.partial):
        return _signature_get_partial(signature_of(obj.func), obj)
    method = _defined_method(type(obj), "__call__")
    if method is None and isinstance(obj, type):
        method = _constructor_of(obj)
        if method is None:
            base = next(each for each in obj.__mro__ if _is_compiled(each))
            return sigcls() if base is object else _own_signature(base, sigcls)
    if method is None:
        raise ValueError(f"callable {obj!r} is not supported by signature")
    return without_self(method)


def _constructor_of(cls):
    for base in cls.__mro__:
        for name in ("__new__", "__init__"):
            if name in base.__dict__ and _defined_method(cls, name) is not None:
                return _defined_method(cls, name)
    return None


def _own_signature(function, sigcls, annotation_format=1, **options):
    annotations = _get_annotations(function, format=annotation_format, **options) if isfunction(function) else {}
    parameters = [
        Parameter(
            name,
            kind,
            default=default[0] if default else Parameter.empty,
            annotation=annotations.get(name, Parameter.empty),
        )
        for name, kind, *default in _parameters(function)
    ]
    return sigcls(parameters, return_annotation=annotations.get("return", Parameter.empty))

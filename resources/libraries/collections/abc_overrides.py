"""The parts of `collections.abc` that look inside the interpreter."""

from types import CoroutineType, GenericAlias, MappingProxyType

coroutine = CoroutineType
mappingproxy = MappingProxyType
_CallableGenericAlias = GenericAlias

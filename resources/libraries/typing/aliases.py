"""The aliases of classes that are not built in."""

import collections
import contextlib
import re
from collections import abc
from typing import _GenericAlias
from warnings import _deprecation_decorator as deprecated  # noqa: F401

AbstractSet = _GenericAlias(abc.Set, "AbstractSet")
AsyncGenerator = _GenericAlias(abc.AsyncGenerator, "AsyncGenerator")
AsyncIterable = _GenericAlias(abc.AsyncIterable, "AsyncIterable")
AsyncIterator = _GenericAlias(abc.AsyncIterator, "AsyncIterator")
Awaitable = _GenericAlias(abc.Awaitable, "Awaitable")
Callable = _GenericAlias(abc.Callable, "Callable")
Collection = _GenericAlias(abc.Collection, "Collection")
Container = _GenericAlias(abc.Container, "Container")
Coroutine = _GenericAlias(abc.Coroutine, "Coroutine")
Generator = _GenericAlias(abc.Generator, "Generator")
Hashable = _GenericAlias(abc.Hashable, "Hashable")
ItemsView = _GenericAlias(abc.ItemsView, "ItemsView")
Iterable = _GenericAlias(abc.Iterable, "Iterable")
Iterator = _GenericAlias(abc.Iterator, "Iterator")
KeysView = _GenericAlias(abc.KeysView, "KeysView")
Mapping = _GenericAlias(abc.Mapping, "Mapping")
MappingView = _GenericAlias(abc.MappingView, "MappingView")
MutableMapping = _GenericAlias(abc.MutableMapping, "MutableMapping")
MutableSequence = _GenericAlias(abc.MutableSequence, "MutableSequence")
MutableSet = _GenericAlias(abc.MutableSet, "MutableSet")
Reversible = _GenericAlias(abc.Reversible, "Reversible")
Sequence = _GenericAlias(abc.Sequence, "Sequence")
Sized = _GenericAlias(abc.Sized, "Sized")
ValuesView = _GenericAlias(abc.ValuesView, "ValuesView")

ChainMap = _GenericAlias(collections.ChainMap, "ChainMap")
Counter = _GenericAlias(collections.Counter, "Counter")
DefaultDict = _GenericAlias(collections.defaultdict, "DefaultDict")
Deque = _GenericAlias(collections.deque, "Deque")
OrderedDict = _GenericAlias(collections.OrderedDict, "OrderedDict")
AsyncContextManager = _GenericAlias(contextlib.AbstractAsyncContextManager, "AsyncContextManager")
ContextManager = _GenericAlias(contextlib.AbstractContextManager, "ContextManager")
Match = _GenericAlias(re.Match, "Match")
Pattern = _GenericAlias(re.Pattern, "Pattern")

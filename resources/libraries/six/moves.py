# ruff: noqa: F401
"""The names that `six.moves` gives to parts of the standard library."""

import _thread as _thread
import builtins as builtins
import collections.abc as collections_abc
import configparser as configparser
import copyreg as copyreg
import html.entities as html_entities
import html.parser as html_parser
import pickle as cPickle
import queue as queue
import reprlib as reprlib
import urllib.parse as urllib_parse
from builtins import filter as filter
from builtins import input as input
from builtins import map as map
from builtins import range as range
from builtins import range as xrange
from builtins import zip as zip
from collections import UserDict as UserDict
from collections import UserList as UserList
from collections import UserString as UserString
from functools import reduce as reduce
from io import StringIO as StringIO
from io import StringIO as cStringIO
from itertools import filterfalse as filterfalse
from itertools import zip_longest as zip_longest
from os import getcwd as getcwd
from shlex import quote as shlex_quote
from sys import intern as intern

"""Where a record was logged. A port has no frames, so the compiler passes the location of each logging call."""

from logging import _UnknownLocation

from _port_support import _get_call_site, _untranslated


class Logger:
    def findCaller(self, stack_info=False, stacklevel=1):
        _untranslated("Logger.findCaller")

    def makeRecord(self, name, level, fn, *args, **kwargs):
        record = Logger._original_makeRecord(self, name, level, fn, *args, **kwargs)
        if fn == "(unknown file)":
            fields = ("filename", "module", "lineno", "funcName")
            values = _get_call_site() or [_UnknownLocation(field) for field in fields]
            record.filename, record.module, record.lineno, record.funcName = values
            record.pathname = _UnknownLocation("pathname")
        return record

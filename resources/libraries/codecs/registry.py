"""`codecs.lookup` for the built-in encodings, which here do not come from the package `encodings`."""

import codecs

# An encoding that starts with a byte order mark: what follows each mark, the default first.
_AFTER_MARK = {
    "utf-8-sig": {b"\xef\xbb\xbf": "utf-8"},
    "utf-16": {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"},
    "utf-32": {b"\xff\xfe\0\0": "utf-32-le", b"\0\0\xfe\xff": "utf-32-be"},
}


def _built_in_codec(name):
    class _Encoder(codecs.IncrementalEncoder):
        _current = name

        def encode(self, input, final=False):
            data = codecs.encode(input, self._current, self.errors)
            if self._current in _AFTER_MARK:
                self._current = next(iter(_AFTER_MARK[self._current].values()))
            return data

        def reset(self):
            self._current = name

    class _Decoder(codecs.BufferedIncrementalDecoder):
        _current = name

        def _buffer_decode(self, input, errors, final):
            start = 0
            if self._current in _AFTER_MARK:
                marks = _AFTER_MARK[self._current]
                if not final and any(mark.startswith(input) for mark in marks):
                    return "", 0
                found = next((mark for mark in marks if input.startswith(mark)), b"")
                self._current, start = marks.get(found, next(iter(marks.values()))), len(found)
            end = len(input) if final else codecs._complete_length(input, self._current)
            return codecs.decode(input[start:end], self._current, errors), end

        def reset(self):
            super().reset()
            self._current = name

    class _Writer(codecs.StreamWriter):
        def __init__(self, stream, errors="strict"):
            super().__init__(stream, errors)
            self._encoder = _Encoder(errors)

        def encode(self, input, errors="strict"):
            return self._encoder.encode(input), len(input)

    class _Reader(codecs.StreamReader):
        def __init__(self, stream, errors="strict"):
            super().__init__(stream, errors)
            self._decoder = _Decoder(errors)

        def decode(self, input, errors="strict"):
            return self._decoder._buffer_decode(input, errors, False)

    def encode_all(text, errors="strict"):
        return codecs.encode(text, name, errors), len(text)

    def decode_all(data, errors="strict"):
        return codecs.decode(data, name, errors), len(data)

    return codecs.CodecInfo(encode_all, decode_all, _Reader, _Writer, _Encoder, _Decoder, name)


def lookup(encoding, /):
    return codecs._registered(encoding) or _built_in_codec(codecs._standard_name(encoding))

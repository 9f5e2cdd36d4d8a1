import reprlib

print(reprlib.repr(list(range(20))), reprlib.repr({"a" * 50: (1,)}))

import atexit

atexit.register(print, "last", end="!\n")
atexit.register(print, "first")

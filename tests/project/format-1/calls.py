from lib import half

assert half(3) == 1

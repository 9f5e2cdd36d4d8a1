import timeit

print(timeit.default_timer() <= timeit.default_timer())

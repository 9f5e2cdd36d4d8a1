import keyword

print(keyword.iskeyword("lambda"), keyword.iskeyword("match"), keyword.kwlist)

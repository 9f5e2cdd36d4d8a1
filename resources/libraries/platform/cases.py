import platform

print(platform.system(), platform.python_implementation(), platform.python_version())

import sysconfig

print(sysconfig.get_platform(), sysconfig.get_python_version())
print([sysconfig.get_config_var(name) for name in ("EXT_SUFFIX", "SIZEOF_VOID_P", "Py_DEBUG", "absent", "constructor")])

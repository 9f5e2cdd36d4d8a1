from importlib.resources import read_binary


def get_data(package, resource):
    return read_binary(package, resource)

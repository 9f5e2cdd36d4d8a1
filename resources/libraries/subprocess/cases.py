import subprocess


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(lambda: subprocess.run(["cat"], input="é\r\n", capture_output=True, text=True))
show(lambda: subprocess.check_output("echo $A", shell=True, env={"A": "b"}))
show(lambda: subprocess.check_call(["false"]))
show(lambda: subprocess.call(["no-such-program"]))

print(subprocess.CalledProcessError(-9, "a b"), subprocess.CalledProcessError(-99, ["a"]))

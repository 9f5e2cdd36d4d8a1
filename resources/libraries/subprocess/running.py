"""Running a program and waiting for it. There is no `Popen`, since Node cannot wait for a process that it has left."""

import os
from subprocess import PIPE, _get_signal_name, _spawn

from _port_support import quotesFailedCommand as _quotes_failed_command


class SubprocessError(Exception):
    @property
    def stdout(self):
        return self.output


class CalledProcessError(SubprocessError):
    def __init__(self, returncode, cmd, output=None, stderr=None):
        self.returncode, self.cmd, self.output, self.stderr = returncode, cmd, output, stderr

    def __str__(self):
        command = f"'{self.cmd}'"
        if not self.returncode or self.returncode > 0:
            command = command if _quotes_failed_command else repr(self.cmd)
            return f"Command {command} returned non-zero exit status {self.returncode}."
        number = -self.returncode
        name = _get_signal_name(number)
        return f"Command {command} died with {f'<Signals.{name}: {number}>' if name else f'unknown signal {number}'}."


class TimeoutExpired(SubprocessError):
    def __init__(self, cmd, timeout, output=None, stderr=None):
        self.cmd, self.timeout, self.output, self.stderr = cmd, timeout, output, stderr

    def __str__(self):
        return f"Command '{self.cmd}' timed out after {self.timeout} seconds"


class CompletedProcess:
    def __init__(self, args, returncode, stdout=None, stderr=None):
        self.args, self.returncode, self.stdout, self.stderr = args, returncode, stdout, stderr

    def check_returncode(self):
        if self.returncode:
            raise CalledProcessError(self.returncode, self.args, self.stdout, self.stderr)

    def __repr__(self):
        shown = ", ".join(f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"CompletedProcess({shown})"


def run(
    args,
    *,
    input=None,
    capture_output=False,
    timeout=None,
    check=False,
    stdin=None,
    stdout=None,
    stderr=None,
    shell=False,
    cwd=None,
    env=None,
    text=None,
    universal_newlines=None,
    encoding=None,
    errors=None,
    bufsize=-1,
    close_fds=True,
):
    words = [args] if isinstance(args, (str, bytes, os.PathLike)) else list(args)
    codec = (encoding or "utf-8", errors or "strict") if text or universal_newlines or encoding or errors else None
    if capture_output:
        stdout = stderr = PIPE
    if input is not None:
        stdin, input = PIPE, input.encode(*codec) if codec else input
    status, *outputs = _spawn(
        ["/bin/sh", "-c", *words] if shell else words, input, [stdin, stdout, stderr], cwd, env, timeout
    )
    if status is None:
        raise TimeoutExpired(args, timeout, *(each or None for each in outputs))
    if codec:
        outputs = [
            None if each is None else each.decode(*codec).replace("\r\n", "\n").replace("\r", "\n") for each in outputs
        ]
    done = CompletedProcess(args, status, *outputs)
    if check:
        done.check_returncode()
    return done


def call(args, **options):
    return run(args, **options).returncode


def check_call(args, **options):
    return run(args, check=True, **options).returncode


def check_output(args, **options):
    return run(args, stdout=PIPE, check=True, **options).stdout

"""Finding and running the real servers that some tests need."""

import contextlib
import shutil
import socket
import subprocess

import pytest


def need(program):
    """The program's path, or a skip that says what is missing."""
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, log, **options):
    """Runs a server with its output in `log`, and kills that one process at the end."""
    with log.open("ab") as output:
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()

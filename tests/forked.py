"""Runs `handrail` in a process of its own, forked from one that has already paid for the imports."""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bot.cli import main

PRELOADED = ["pytest", "bot.app", "agents.ops.triage.graph", "agents.analytics.sample", "fakeredis"]
TIME_LIMIT_SECONDS = 90


def run_handrail(arguments, stdin, environment):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_bytes(stdin.encode())
        process = context.Process(target=_child, args=(arguments, environment, streams))
        process.start()
        process.join(TIME_LIMIT_SECONDS)
        if process.is_alive():
            process.kill()
            process.join()
            raise subprocess.TimeoutExpired(arguments, TIME_LIMIT_SECONDS)
        output = (stream.read_text(encoding="utf-8") for stream in streams[1:])
        return subprocess.CompletedProcess(arguments, process.exitcode, *output)


def _child(arguments, environment, streams):
    gc.freeze()
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, stream in enumerate(streams):
        os.dup2(os.open(stream, os.O_RDWR | os.O_CREAT), descriptor)
    sys.argv = ["handrail", *arguments]
    with open(0, encoding="utf-8", closefd=False) as sys.stdin:
        main()

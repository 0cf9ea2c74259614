"""A real Redis on loopback."""

import contextlib
import time

import redis

from tests.programs import free_port, need, running


@contextlib.contextmanager
def redis_server(folder, port=None):
    """Yields its URL. It keeps its data in `folder`, so one started there again has it."""
    port = port or free_port()
    options = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "", "--appendonly", "yes"]
    with running([need("redis-server"), *options], folder / "redis.log") as process:
        with redis.Redis("127.0.0.1", port) as client:
            while not _answers(client):
                assert process.poll() is None, (folder / "redis.log").read_text()
                time.sleep(0.02)
        yield f"redis://127.0.0.1:{port}/0"


def _answers(client):
    with contextlib.suppress(redis.ConnectionError):
        return client.ping()

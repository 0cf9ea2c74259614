"""A real OpenSearch node on loopback, from conda-forge's package."""

import contextlib
import os
import pwd
import shutil
import tempfile
import time
import urllib.request
from pathlib import Path

from tests.programs import free_port, need, running


@contextlib.contextmanager
def opensearch():
    """Yields its URL."""
    installed = Path(need("opensearch")).resolve().parents[3]
    # It refuses root, writes beside its own files, and another user cannot enter root's home or tmp_path.
    with tempfile.TemporaryDirectory(prefix="opensearch-") as name:
        folder, port = Path(name), free_port()
        home = folder / "libexec/opensearch"
        for part in ("lib", "libexec/opensearch"):
            shutil.copytree(installed / part, folder / part, symlinks=True, copy_function=_link_or_copy)
        (home / "plugins").mkdir(exist_ok=True)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "node.name": "search-1",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(folder / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
            "OPENSEARCH_TMPDIR": name,
        }
        command = [home / "bin/opensearch", *(f"-E{key}={value}" for key, value in settings.items())]
        user = _not_root(owning=[folder, home, home / "config", home / "logs"])
        log, url = folder / "output.log", f"http://127.0.0.1:{port}"
        with running(command, log, env=environment, cwd=folder, **user) as process:
            deadline = time.monotonic() + 240
            while not _is_ready(url):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.3)
            yield url


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _not_root(owning):
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    for folder in owning:
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _is_ready(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{url}/_cluster/health?wait_for_status=green&timeout=1s", timeout=5):
            return True
    except OSError:
        return False

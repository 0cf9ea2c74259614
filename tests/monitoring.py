"""A real Prometheus and a real Alertmanager on loopback, each with a config of the test's choosing."""

import contextlib
import http.client
import subprocess
import time

import yaml

from tests.programs import free_port, need, running

SILENT = {"route": {"receiver": "nobody"}, "receivers": [{"name": "nobody"}]}


def calling(webhook, token, **route):
    """An Alertmanager config that posts to `webhook` at once. `route` overrides keys of its route."""
    hook = {"url": webhook, "send_resolved": True, "http_config": {"authorization": {"credentials": token}}}
    at_once = {"group_by": ["alertname"], "group_wait": "0s", "group_interval": "1s"}
    return {
        "route": {"receiver": "handrail", **at_once, **route},
        "receivers": [{"name": "handrail", "webhook_configs": [hook]}],
    }


@contextlib.contextmanager
def alertmanager_server(folder, config=SILENT):
    """Yields its URL. It blocks until it is ready, which takes under a second."""
    program, file = need("prometheus-alertmanager"), folder / "alertmanager.yml"
    file.write_text(yaml.safe_dump(config))
    options = ["--config.file", file, "--storage.path", folder / "silences", "--cluster.listen-address="]
    with _ready([program, *options], folder / "alertmanager.log", free_port()) as url:
        yield url


@contextlib.contextmanager
def prometheus_server(folder, config=None, *, rules=(), history="", port=None):
    """Yields its URL. `rules` are those of one group, and `history` is past samples as OpenMetrics."""
    program, file, storage = need("prometheus"), folder / "prometheus.yml", folder / "tsdb"
    (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "test", "rules": list(rules)}]}))
    quickly = {"global": {"scrape_interval": "1s", "evaluation_interval": "1s"}, "rule_files": ["rules.yml"]}
    file.write_text(yaml.safe_dump(quickly | (config or {})))
    if history:
        (folder / "history.om").write_text(f"{history}\n# EOF\n")
        seed = [need("promtool"), "tsdb", "create-blocks-from", "openmetrics", folder / "history.om", storage]
        subprocess.run(seed, check=True, capture_output=True)
    options = ["--config.file", file, "--storage.tsdb.path", storage, "--rules.alert.resend-delay", "1s"]
    with _ready([program, *options], folder / "prometheus.log", port or free_port()) as url:
        yield url


@contextlib.contextmanager
def _ready(command, log, port):
    with running([*command, "--web.listen-address", f"127.0.0.1:{port}"], log) as process:
        while not _answers(port):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"


def _answers(port):
    with (
        contextlib.suppress(OSError),
        contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, 5)) as c,
    ):
        c.request("GET", "/-/ready")
        return c.getresponse().status == 200

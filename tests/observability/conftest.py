"""The same scene on the stand-ins and on the real servers."""

import asyncio
import contextlib
import math
import socket
import time
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from agents.ops.http import HttpSettings
from agents.ops.systems.alertmanager.api import Alertmanager, AlertmanagerSettings
from agents.ops.systems.prometheus.api import Prometheus
from bot.demo.shop.alertmanager import SimulatedAlertmanager
from bot.demo.shop.prometheus import Alert, Series, SimulatedPrometheus, Target
from tests.monitoring import SILENT, alertmanager_server, prometheus_server
from tests.programs import free_port

SERIES = [
    *(("queue_depth", {"queue": f"q{n}"}, n) for n in range(2_000)),
    ("error_ratio", {"service": "checkout"}, 0.25),
    ("error_ratio", {"service": "cart"}, 0.01),
    ("oddity", {"kind": "nan"}, math.nan),
    ("oddity", {"kind": "huge"}, math.inf),
    ("oddity", {"kind": "a+b; c&d"}, 1),
]
ALERTS = [
    ("CheckoutErrorRate", {"severity": "critical", "service": "checkout"}, False),
    ("DiskFilling", {"severity": "warning"}, True),
    ("Watchdog", {"severity": "none"}, False),
]


@pytest.fixture
async def simulated():
    async with SimulatedPrometheus().serving() as stand_in:
        yield stand_in


@pytest.fixture
async def simulated_manager(simulated):
    async with SimulatedAlertmanager(simulated.alerts).serving() as stand_in:
        yield stand_in


@pytest.fixture
async def connect():
    async with contextlib.AsyncExitStack() as stack:

        def connection(kind, url, **more):
            settings = (HttpSettings if kind is Prometheus else AlertmanagerSettings)(url=url, **more)
            made = kind(kind.__name__.lower(), settings)
            stack.push_async_callback(made.close)
            return made

        yield connection


@pytest.fixture(scope="session")
def real_prometheus_url(tmp_path_factory):
    now, lines, rules = int(time.time()), [], []
    for name, labels, value in SERIES:
        selector = ",".join(f'{key}="{text}"' for key, text in labels.items())
        past = range(4_200, 0, -60) if name == "error_ratio" else [10]
        lines += [f"{name}{{{selector}}} {value} {now - seconds}" for seconds in past]
    for name, labels, pending in ALERTS:
        rule = {"alert": name, "expr": "vector(1)", "labels": labels, "for": "1h" if pending else "0s"}
        rules.append(rule | {"annotations": {"summary": f"About {name}"}})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ports = {"prometheus": free_port(), "checkout": deaf.getsockname()[1]}
        jobs = [
            {"job_name": j, "static_configs": [{"targets": [f"127.0.0.1:{p}"]}]} for j, p in ports.items()
        ]
        folder, history = tmp_path_factory.mktemp("prometheus"), "\n".join(lines)
        with prometheus_server(
            folder, {"scrape_configs": jobs}, rules=rules, history=history, port=ports["prometheus"]
        ) as url:
            yield url


@pytest.fixture(params=["simulated", "real"])
def any_prometheus_url(request, simulated):
    if request.param == "real":
        return request.getfixturevalue("real_prometheus_url")
    simulated.series += [Series(name, labels, lambda _, v=value: v) for name, labels, value in SERIES]
    simulated.targets += [
        Target("prometheus", "self:9090"),
        Target("checkout", "pod:80", "connection refused"),
    ]
    simulated.alerts += [
        Alert({"alertname": name, **labels}, {"summary": f"About {name}"}, pending=pending)
        for name, labels, pending in ALERTS
    ]
    return simulated.url


@pytest.fixture
async def prometheus(any_prometheus_url, connect):
    connection = connect(Prometheus, any_prometheus_url)
    while len(await connection.alerts()) < len(ALERTS) or len(await _scraped(connection)) < 2:  # noqa: ASYNC110
        await asyncio.sleep(0.2)
    return connection


async def _scraped(connection):
    return (await connection.get("query", query="up")).data["result"]


class Colleague:
    """Someone else who uses the Alertmanager, through its API."""

    def __init__(self, url):
        self.url = url

    async def send(self, method, path, body=None):
        async with aiohttp.request(method, f"{self.url}/api/v2/{path}", json=body) as reply:
            return reply.status, await reply.json(content_type=None)

    async def fire(self, name, **labels):
        assert (await self.send("POST", "alerts", [{"labels": {"alertname": name, **labels}}]))[0] == 200

    async def silence(self, hours=3, regex=False, **labels):
        status, reply = await self.send("POST", "silences", self.silence_of(hours, regex, **labels))
        assert status == 200
        return reply["silenceID"]

    def silence_of(self, hours=3, regex=False, **labels):
        now = datetime.now(UTC)
        return {
            "matchers": [{"name": k, "value": v, "isRegex": regex} for k, v in labels.items()],
            "startsAt": now.isoformat(),
            "endsAt": (now + timedelta(hours=hours)).isoformat(),
            "createdBy": "operator",
            "comment": "maintenance",
        }

    async def live(self):
        return [s for s in (await self.send("GET", "silences"))[1] if s["status"]["state"] != "expired"]


@pytest.fixture(params=["simulated", "real"])
def colleague(request, simulated_manager, tmp_path):
    if request.param == "simulated":
        simulated_manager.inhibits["PodSlow"] = "NodeDown"
        yield Colleague(simulated_manager.url)
        return
    rule = {"source_matchers": ["alertname=NodeDown"], "target_matchers": ["alertname=PodSlow"]}
    with alertmanager_server(tmp_path, SILENT | {"inhibit_rules": [rule]}) as url:
        yield Colleague(url)


@pytest.fixture
def manager(colleague, connect):
    return connect(Alertmanager, colleague.url)

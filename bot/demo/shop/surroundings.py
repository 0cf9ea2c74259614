"""The shop's other systems, and how checkout's health shows in each."""

import math
import time
from datetime import UTC, datetime, timedelta

from bot.demo.shop.alertmanager import SimulatedAlertmanager
from bot.demo.shop.docker import SimulatedDocker, ago
from bot.demo.shop.elasticsearch import SimulatedElasticsearch
from bot.demo.shop.kafka import SimulatedKafka
from bot.demo.shop.prometheus import Alert, Series, SimulatedPrometheus, Target

_SERVICES = ("cart", "catalog", "checkout", "orders-consumer", "payments", "search")
_CONTAINERS = {
    "gateway": "nginx:1.27",
    "orders-db": "postgres:17",
    "cart-cache": "redis:8",
    "mailer": "mailer:2.2.0",
    "image-resizer": "image-resizer:1.4.1",
    "invoices": "invoices:3.0.5",
}
_BACKLOG = 48_210

Simulated = (
    SimulatedKafka | SimulatedPrometheus | SimulatedAlertmanager | SimulatedDocker | SimulatedElasticsearch
)


class Surroundings:
    def __init__(self) -> None:
        self.kafka, self.prometheus = SimulatedKafka(), SimulatedPrometheus()
        self.alertmanager = SimulatedAlertmanager(self.prometheus.alerts)
        self.docker, self.search = SimulatedDocker(), SimulatedElasticsearch()
        self._outages: list[tuple[float, float]] = []
        self._set_scene()
        self._break(since=datetime.now(UTC) - timedelta(minutes=11))

    @property
    def named(self) -> dict[str, Simulated]:
        return {
            "kafka": self.kafka,
            "prometheus": self.prometheus,
            "alertmanager": self.alertmanager,
            "docker": self.docker,
            "elasticsearch": self.search,
        }

    def follow(self, *, checkout_is_up: bool) -> bool:
        """True if that was news."""
        was_up = self._outages[-1][1] != math.inf
        if checkout_is_up and not was_up:
            self._mend()
        elif was_up and not checkout_is_up:
            self._break(since=datetime.now(UTC))
        return checkout_is_up != was_up

    def _set_scene(self) -> None:
        for topic, group in (("orders", "orders-consumer"), ("payments", "billing"), ("emails", "mailer")):
            self.kafka.add_topic(topic, partitions=6, messages=2_400_000)
            self.kafka.consume(group, topic, lag=12, members=2)
        for service in _SERVICES:
            self.prometheus.targets.append(Target("shop", f"{service}:8080", labels={"service": service}))
        self.prometheus.series += [
            Series(
                "error_rate", {"service": "checkout"}, self._error_rate, "The share of requests that fail."
            ),
            Series(
                "error_rate", {"service": "cart"}, _ordinary_error_rate, "The share of requests that fail."
            ),
            Series(
                "orders_per_minute", {}, lambda at: round(340 * (1 - self._error_rate(at))), "Orders placed."
            ),
        ]
        for name, image in _CONTAINERS.items():
            self.docker.run(name, image, health="healthy", log=[(ago(days=3), f"{name} is ready")])
        self.search.create("products")
        self.search.log("logs-shop", "order 8812 placed", ago(minutes=14), service="checkout", level="INFO")

    def _break(self, since: datetime) -> None:
        self._outages.append((since.timestamp(), math.inf))
        labels = {"alertname": "CheckoutErrorRate", "service": "checkout", "severity": "critical"}
        self.prometheus.alerts[:] = [Alert(labels, {"summary": "Over 5% of checkouts are failing"}, since)]
        # The consumer confirms each order with checkout, so it falls behind.
        self.kafka.consume("orders-consumer", "orders", lag=_BACKLOG, members=2)
        refused = "upstream checkout:8080: connection refused"
        self.search.log("logs-shop", refused, since, service="gateway", level="ERROR")
        self.docker.containers["gateway"].log.append((since, f"[error] {refused}"))

    def _mend(self) -> None:
        self._outages[-1] = (self._outages[-1][0], time.time())
        for alert in self.prometheus.alerts:
            alert.resolve()
        self.kafka.consume("orders-consumer", "orders", lag=12, members=2)

    def _error_rate(self, at: float) -> float:
        return (
            0.97 if any(began <= at < ended for began, ended in self._outages) else _ordinary_error_rate(at)
        )


def _ordinary_error_rate(at: float) -> float:
    return round(0.004 + 0.002 * math.sin(at / 300), 4)

"""Prometheus has no permissions of its own, but a proxy before it may allow only some paths."""

from agents.ops.permissions import Permissions, refused_among
from agents.ops.systems.prometheus.api import Prometheus


async def permissions(prometheus: Prometheus) -> Permissions:
    await prometheus.alerts()
    reads = {"list metrics": prometheus.metric_names, "query": lambda: prometheus.get("query", query="up")}
    return Permissions("may read alerts and query metrics", await refused_among(reads))

"""Prometheus: reads alerts, scrape targets and metrics. It changes nothing."""

from agents.ops.http import HttpSettings
from agents.ops.system import System
from agents.ops.systems.prometheus.api import Prometheus
from agents.ops.systems.prometheus.check import check
from agents.ops.systems.prometheus.permissions import permissions
from agents.ops.systems.prometheus.queries import graph, promql
from agents.ops.systems.prometheus.reads import alerts, metric_names, targets
from agents.ops.systems.prometheus.shortcuts import shortcut
from agents.ops.systems.prometheus.specialist import OBSERVABILITY

PROMETHEUS = System(
    kinds=("prometheus",),
    title="Prometheus",
    specialist=OBSERVABILITY,
    settings=HttpSettings,
    connect=Prometheus,
    tools=(alerts, targets, promql, graph, metric_names),
    check=check,
    fault_names={"targets_down": ("TargetDown", "target down", "scrape target")},
    permissions=permissions,
    shortcut=shortcut,
    examples=("alerts", "targets"),
    read_forms=("metrics matching WORD", "promql QUERY", "graph FULL_METRIC_NAME", "graph PROMQL"),
)

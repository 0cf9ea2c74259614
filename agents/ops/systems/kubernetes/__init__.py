"""Kubernetes: reads Deployments and their pods, and plans restarts, resizes and rollbacks."""

from agents.ops.system import Specialist, System
from agents.ops.systems.kubernetes.changes import restart, rollback, scale
from agents.ops.systems.kubernetes.check import check
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.reads import deployments, events, history, logs, pods
from agents.ops.systems.kubernetes.settings import KubernetesSettings
from agents.ops.systems.kubernetes.shortcuts import shortcut

RBAC_RULES = (
    {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get", "list", "patch"]},
    {"apiGroups": ["apps"], "resources": ["replicasets"], "verbs": ["list"]},
    {"apiGroups": [""], "resources": ["pods", "events"], "verbs": ["list"]},
    {"apiGroups": [""], "resources": ["pods/log"], "verbs": ["get"]},
    {"apiGroups": ["autoscaling"], "resources": ["horizontalpodautoscalers"], "verbs": ["list"]},
)
"""All that Handrail needs: as a Role in each allowed namespace, or as a ClusterRole when all are."""

KUBERNETES = System(
    kinds=("kubernetes",),
    title="Kubernetes",
    specialist=Specialist(
        agent="k8s_health_agent",
        title="Kubernetes",
        focus="Workloads, pods, events, logs and rollouts; restarting, scaling or rolling back a Deployment.",
        instructions=(
            "You look after Kubernetes. When no Deployment is named, start with `deployments`. "
            "To explain a failure, read its pods, then its logs (with `previous` after a crash), "
            "and compare when it began with `history`. "
            "A failure that began with a new revision calls for a rollback: a restart runs the same image. "
            "Propose a change only when asked for a change or a fix."
        ),
    ),
    settings=KubernetesSettings,
    connect=Cluster,
    tools=(deployments, pods, events, logs, history, restart, scale, rollback),
    check=check,
    remedies=(restart, scale, rollback),
    shortcut=shortcut,
    examples=("deployments", "pods", "events"),
)

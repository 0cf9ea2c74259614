"""Kubernetes: reads workloads, pods and nodes, and plans a Deployment's restart, resize or rollback."""

from agents.ops.system import Specialist, System
from agents.ops.systems.kubernetes.changes import restart, rollback, scale
from agents.ops.systems.kubernetes.check import check, why_absent
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.logs import logs
from agents.ops.systems.kubernetes.permissions import RBAC_RULES, permissions
from agents.ops.systems.kubernetes.reads import deployments, events, history, nodes, pods, workloads
from agents.ops.systems.kubernetes.settings import KubernetesSettings
from agents.ops.systems.kubernetes.shortcuts import shortcut

__all__ = ["KUBERNETES", "RBAC_RULES"]

KUBERNETES = System(
    kinds=("kubernetes",),
    title="Kubernetes",
    specialist=Specialist(
        agent="k8s_health_agent",
        title="Kubernetes",
        focus="Workloads, pods, nodes, events, logs, rollouts; restart, scale or roll back a Deployment.",
        instructions=(
            "You look after Kubernetes. When nothing is named, start with `workloads`. "
            "To explain a failure, read its pods, then its logs (with `previous` after a crash), "
            "and compare when it began with `history`. "
            "A failure that began with a new revision calls for a rollback: a restart runs the same image. "
            "Propose a change only when asked for a change or a fix."
        ),
        names=("kubernetes", "k8s", "kube", "쿠버네티스", "쿠버"),
        keywords=(
            *(
                "kubectl",
                "kubelets?",
                "hpa",
                "helm (?:chart|release)s?",
                "eks|gke|aks",
                "pvcs?",
                "config ?maps?",
            ),
            *("(?:stateful|daemon|replica) ?sets?", "(?:readiness|liveness|startup) probes?", "node ?pools?"),
            *("crash[ -]?loop(?:s|ing|ed|backoff)?", "imagepullbackoff", "errimagepull", "oom[ -]?killed"),
            *("createcontainer(?:config)?error", "containercreating", "unschedulable", "notready"),
            "failed(?:scheduling|mount|create|attachvolume)|(?:memory|disk|pid)pressure|progressdeadline\\w*",
            *("rolling (?:update|restart)", "(?:how many|number of|[0-9]+) replicas"),
            *("namespaces?", "네임스페이스"),
            *("파드", "디플로이먼트", "스테이트풀셋", "데몬셋", "레플리카셋", "롤아웃", "인그레스"),
        ),
        everyday=(
            *("pods?", "deployments?", "workloads?", "helm", "ingress(?:es)?"),
            *("evict(?:ed|ions?)", "(?:un)?cordon(?:ed)?", "taints?", "scale (?:up|down|out)"),
            *("roll(?:ed|ing)? ?outs?", "roll(?:ed|ing)? ?backs?", "롤백", "nodes?", "노드"),
        ),
    ),
    settings=KubernetesSettings,
    connect=Cluster,
    tools=(workloads, deployments, pods, nodes, events, logs, history, restart, scale, rollback),
    check=check,
    fault_names={
        "crash_loop": ("crash loop", "crashloop", "pod crashing", "keeps restarting", "crash at startup"),
        "crashed": ("pod crashing", "pod restarts"),
        "out_of_memory": (
            "OOMKilled",
            "OOM",
            "out of memory",
            "pod memory limit",
            "exit 137",
            "crash loop",
        ),
        "bad_image": ("ImagePullBackOff", "ErrImagePull", "image pull"),
        "config_error": ("CreateContainerConfigError", "missing secret", "missing ConfigMap"),
        "unschedulable": ("FailedScheduling", "unschedulable", "pod pending"),
        "not_ready": ("pod not ready", "readiness probe", "readiness check", "readyz"),
        "dependency_unreachable": ("cannot reach dependency", "connection refused"),
        "not_starting": ("ContainerCreating", "init container", "pod not starting"),
        "stuck_rollout": ("rollout stuck", "deploy stuck"),
        "quota": ("ResourceQuota", "quota exceeded"),
        "run_failed": ("job failed", "CronJob failed"),
        "node_down": ("node NotReady", "node not ready", "node lost", "node down"),
        "node_pressure": ("node pressure",),
    },
    permissions=permissions,
    why_absent=why_absent,
    remedies=(restart, scale, rollback),
    shortcut=shortcut,
    examples=("deployments", "workloads", "pods", "events"),
    # Listing nodes takes a ClusterRole, which is optional, so it gets no button.
    read_forms=("nodes", "pods NAME", "events NAME", "logs NAME", "history NAME"),
    change_forms=("restart NS/NAME", "scale NS/NAME N", "rollback NS/NAME"),
)

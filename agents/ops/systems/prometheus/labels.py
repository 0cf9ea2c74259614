"""What the labels of an alert, a target or a series say that it is about."""

import re
from collections.abc import Mapping, Sequence

from agents.ops.findings import Service, Site
from agents.ops.names import cronjob_of, workload_of

_COPIED = "container_label_"
PROJECT_LABEL = f"{_COPIED}com_docker_compose_project"
_COMPOSE_LABELS = (f"{_COPIED}com_docker_compose_service", PROJECT_LABEL)
_CADVISOR_LABELS = (_COMPOSE_LABELS[0], "name")
_WORKLOAD_LABELS = ("deployment", "statefulset", "daemonset", "cronjob", "job_name")
_SERVICE_LABELS = (
    "consumergroup",
    "exported_service",
    "service",
    *_WORKLOAD_LABELS,
    "app",
    "pod",
    *_CADVISOR_LABELS,
    "job",
    "container",
    "node",
)
_CLUSTER_WIDE = ("persistentvolumeclaim", "horizontalpodautoscaler", "topic")
_THING_LABELS = (*_CLUSTER_WIDE, "mountpoint", "queue", "name")
# Where a series has a namespace of its own and so has its exporter, Prometheus renames the former.
_NAMESPACE_LABELS = ("exported_namespace", "namespace", "kubernetes_namespace")
# Labels of an exporter's series name the exporter or its proxy, not what it measures.
_EXPORTER = re.compile("kube-state-metrics|kube-rbac-proxy|kubelet|cadvisor|exporter")
# But an exporter is a workload too, and these alerts name the one that fails.
_ON_A_WORKLOAD = re.compile(
    "(?i)Kube(?:rnetes)?(?:Pod|Container|Deployment|StatefulSet|DaemonSet|(?:Cron)?Job)"
)
_ON_A_NODE = re.compile(r"(?i)node(?![._-]?js)|kubelet|(?:memory|disk|pid)_?pressure")
_MEASURES_NODES = re.compile(r"(?:kubernetes-)?nodes?|.*node.?exporter.*")
MOST_SITES = 20


def own_labels(labels: Mapping[str, str]) -> dict[str, str]:
    """cAdvisor adds a container's cgroup and each of its Docker labels, which would crowd out its name."""
    own = {key: value for key, value in labels.items() if not key.startswith(_COPIED)}
    if "name" in labels:
        return {key: value for key, value in own.items() if not (key == "id" and value.startswith("/"))}
    return own | {key: labels[key] for key in _COMPOSE_LABELS if key in labels} | dict(labels)


def service_of(labelled: Sequence[Mapping[str, str]]) -> str:
    """The service that all of them are about, if there is one."""
    services = set(map(_service, labelled))
    return services.pop() if len(services) == 1 else ""


def _service(labels: Mapping[str, str]) -> str:
    names = _as_names(labels)
    meant = (*_WORKLOAD_LABELS, "pod") if _ON_A_WORKLOAD.match(labels.get("alertname", "")) else ()
    for key in _SERVICE_LABELS:
        name = names.get(key, "").rpartition("/")[2]
        is_meant = key in meant and not (key == "pod" and "kube-state-metrics" in name)
        if name and (is_meant or not _EXPORTER.search(name)):
            return name
    return ""


def _as_names(labels: Mapping[str, str]) -> dict[str, str]:
    """A pod or a run stands for its workload. A label that names something else here is emptied."""
    # Other exporters have a `name` too. A rule that sums by it drops cAdvisor's `image`.
    origin = " ".join(labels.get(key, "") for key in ("alertname", "job", "instance"))
    is_a_container = "image" in labels or re.search("(?i)container|cadvisor", origin)
    # In an alert on a volume or a quota, the node is only where that was measured.
    is_a_node = "namespace" not in labels or re.search("(?i)node|kubelet", labels.get("alertname", ""))
    job = labels.get("job_name", "")
    return {
        **labels,
        "pod": workload_of(labels.get("pod", "")),
        "job_name": cronjob_of(job) or job,
        "name": labels.get("name", "") if is_a_container and "container" not in labels else "",
        "node": labels.get("node", "") if is_a_node else "",
    }


def namespace_of(labelled: Sequence[Mapping[str, str]]) -> str:
    """The namespace that all of them are in, if there is one."""

    def namespace(labels: Mapping[str, str]) -> str:
        # A group or a node is in none, so the label is its exporter's.
        if "consumergroup" in labels or (labels.get("node") and _service(labels) == labels["node"]):
            return ""
        return next(filter(None, map(labels.get, _NAMESPACE_LABELS)), "")

    found = set(map(namespace, labelled))
    return found.pop() if len(found) == 1 else ""


def thing_of(labels: Mapping[str, str]) -> str:
    """What an alert is about that names no service, or only its job: a disk, a topic or a target."""
    service, site, target = _service(labels), _site(labels), labels.get("instance", "")
    # A ServiceMonitor names its job after the service, whose pods come and go.
    if service and (service != labels.get("job") or service == labels.get("service")):
        return ""
    is_placed = site.node or (site.host and site.host in (target, target.rpartition(":")[0]))
    # A volume or an autoscaler is the same whichever target tells of it. Each machine has its own `/`.
    where = "" if is_placed or any(map(labels.get, _CLUSTER_WIDE)) else target
    return " ".join(filter(None, [*map(labels.get, _THING_LABELS), where]))


def sites_of(labelled: Sequence[Mapping[str, str]]) -> tuple[Site, ...]:
    """Where they fire, if each of them says so."""
    sites = set(map(_site, labelled))
    return tuple(sorted(sites)) if all(map(any, sites)) and len(sites) <= MOST_SITES else ()


def _site(labels: Mapping[str, str]) -> Site:
    name, job, scraped, node = (labels.get(key, "") for key in ("alertname", "job", "service", "node"))
    service, cluster = _service(labels), labels.get("cluster", "")
    # Another exporter need not run on the machine that it measures.
    host = re.sub(r":\d+$", "", labels.get("instance", ""))
    if service and service in map(labels.get, _CADVISOR_LABELS):
        return Site(host or cluster, labels.get(PROJECT_LABEL, ""))
    is_hidden = bool(job) and service == job
    if any(map(_MEASURES_NODES.fullmatch, (job, scraped))):
        return Site(cluster or host, node=(node or host) if is_hidden else "")
    # Any pod's series may carry the node that it runs on, and RabbitMQ has nodes of its own.
    is_on_a_node = is_hidden and _ON_A_NODE.search(name) and "exporter" not in scraped
    if is_on_a_node and node:
        return Site(cluster, node=node)
    is_its_own = is_hidden and labels.keys().isdisjoint(("pod", *_NAMESPACE_LABELS))
    has_an_exporters_port = re.search(r":9[1-9]\d\d$", labels.get("instance", ""))
    return Site(cluster or (host if is_its_own and not has_an_exporters_port else ""))


def sources_of(labels: Mapping[str, str]) -> set[str]:
    """The targets that a series may come from. Pods change their address, so they go by their service."""
    job, instance = labels.get("job"), labels.get("instance")
    measured = ("container", "node", *_CADVISOR_LABELS)
    scraped = {key: value for key, value in labels.items() if key not in measured}
    service = Service(service_of([scraped]), namespace_of([labels]))
    is_a_pod = service.name and (service.namespace or "pod" in labels)
    names = (
        job and f"job {job}",
        job and not instance and f"part of job {job}",
        instance and not is_a_pod and f"target {instance}",
        service.name and f"the targets of {service}",
    )
    return {name for name in names if name}

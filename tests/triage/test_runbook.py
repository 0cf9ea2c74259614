"""Which section triage quotes. In each folder, the one to quote says `Wanted`."""

import re
from pathlib import Path

import pytest

from agents.ops.findings import Finding, Site
from agents.ops.runbooks.folder import Runbooks
from agents.ops.systems import KINDS, SYSTEMS
from agents.ops.triage.runbook import sought_for

RUNNING = [
    "cart",
    "api",
    "api-gateway",
    "billing",
    "kafka",
    "postgres",
    "node",
    "consumer",
    "prometheus",
    "tax-service",
]


def fault(system, problem, summary, service=""):
    return Finding(system=system, level="critical", problem=problem, summary=summary, service=service)


def pods(problem, state, service="cart"):
    return fault("kubernetes", problem, f"{service}: 0 of 2 ready, {state}", service)


def alert(name, service="cart", host=""):
    found = fault("prometheus", "alert_firing", f"{name} firing for 3 min", "node" if host else service)
    return found.model_copy(update={"subject": name, "sites": (Site(node=host),)})


CRASH = pods("crash_loop", "CrashLoopBackOff (Error, exit code 1)")
OOM = pods("out_of_memory", "CrashLoopBackOff (OOMKilled, exit code 137)")
UNREADY = pods("not_ready", "running but not ready")
LAG = fault("kafka", "consumer_lag", "billing: lag 90,000", "billing")
KILLED = fault("docker", "out_of_memory", "shop-cart-1: killed for lack of memory", "cart")
ERRORS = alert("HighErrorRate")


async def found_for(finding, files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    sought = sought_for(finding, KINDS.get(finding.system), [finding.service], RUNNING)
    return await Runbooks(folder).on_faults([sought])


@pytest.mark.parametrize(
    ("finding", "heading", "is_quoted"),
    [
        (CRASH, "Pods keep restarting", True),
        (CRASH, "KubePodCrashLooping", True),
        (CRASH, "Pods", False),
        (OOM, "메모리 부족 (OOM killed)", True),
        (OOM, "Postgres > OOMKilled", False),
        (OOM, "OOMs", True),
        (OOM, "Memory dashboards", False),
        (OOM, "NodeOutOfMemory", False),
        (UNREADY, "Pod not ready", True),
        (pods("out_of_memory", "OOMKilled", "shop-db"), "MySQL > Out of memory", True),
        (alert("CartHighLatency"), "High latency", True),
        (alert("ApiGatewayHighLatency", "api-gateway"), "API gateway > Rotating keys", False),
        (UNREADY, "Node not ready", False),
        (LAG, "Kafka > Lag", True),
        (LAG, "Consumers falling behind", True),
        (LAG, "KafkaConsumerGroupLag", True),
        (LAG, "Consumers", False),
        (LAG, "RabbitMQ > Consumer lag", False),
        (fault("kubernetes", "node_down", "node n1: NotReady"), "Pod not ready", False),
        (fault("kubernetes", "node_down", "node n1: NotReady"), "Node not ready", True),
        (LAG, "Consumer lag", True),
        (LAG, "Consumer lag (KafkaConsumerLagGrowing)", True),
        (OOM, "Cart (Node.js) > Out of memory", True),
        (KILLED, "Docker hosts > Out of memory", True),
        (KILLED, "Host out of memory", False),
        (CRASH, "Docker > Crash loop", False),
        (ERRORS, "Prometheus alerts > HighErrorRate", True),
        (fault("kubernetes", "node_pressure", "node n1: Ready, DiskPressure"), "Disk pressure", True),
        (fault("kubernetes", "node_pressure", "node n1: Ready, DiskPressure"), "Node memory pressure", False),
        (fault("elasticsearch", "disk_watermark", "es-2: disk 96% full"), "Node disk full", True),
        (fault("shopfront", "", "checkout is down"), "When checkout is down", True),
        (ERRORS, "High error rate", True),
        (ERRORS, "High cache miss rate", False),
        (alert("EdgeHighErrorRate5m"), "High error rate", True),
        (alert("EdgeHighErrorRate5m"), "HighErrorRate", True),
        (alert("CartDown"), "Cart is down", True),
        (alert("CartDown"), "Cart > Scaling down", False),
        (alert("HighLatency"), "HighRedisLatency", False),
        (alert("KubeJobFailed"), "KubeJobCompletion", False),
        (alert("KubePodCrashLooping"), "CrashLoopBackOff", True),
        (alert("KubePodNotReady"), "Node not ready", False),
        (alert("KubeNodeNotReady"), "Node not ready", True),
        (alert("ContainerHighMemoryUsage"), "High CPU usage", False),
        (alert("ContainerHighCpuUsage"), "Node high CPU usage", False),
        (alert("HighMemoryUsage"), "High CPU or memory usage", True),
        (alert("HostOutOfDiskSpace", host="app-01"), "Host out of memory", False),
        (alert("NodeFilesystemAlmostOutOfSpace", host="app-01"), "Disk full", True),
        (alert("RedisReplicationLag"), "MySQL > Replication lag", False),
        (alert("MySQLTooManyConnections"), "MongoDB > Too many connections", False),
        (alert("TooManyConnections", "postgres-exporter"), "Postgres > TooManyConnections", True),
        (
            fault("kafka", "consumer_lag", "cart-consumer: lag 9", "cart-consumer"),
            "Cart > Consumer lag",
            True,
        ),
        (pods("bad_image", "ErrImagePull"), "Docker image pull fails", True),
        (fault("docker", "cannot_start", "shop-web-1: never started"), "Container cannot start", True),
        (ERRORS, "Tax > HighErrorRate", False),
        (OOM, "MariaDB > OOMKilled", False),
        (alert("KafkaDiskFull"), "Docker hosts > Disk full", False),
        (alert("KubeConsumerLag"), "RabbitMQ > Consumer lag", True),
        (alert("PVCFillingUp"), "Volume filling up", True),
        (alert("PostgresqlReplicationLag", host="db-1"), "Postgres > Standby is behind", True),
    ],
    ids=lambda each: getattr(each, "summary", each),
)
async def test_a_heading_is_quoted_only_for_its_own_fault(tmp_path, finding, heading, is_quoted):
    text = "".join(f"{'#' * level} {each}\n" for level, each in enumerate(heading.split(" > "), start=1))
    assert bool(await found_for(finding, {"notes.md": f"{text}Page the owner."}, tmp_path)) == is_quoted


@pytest.mark.parametrize(
    ("finding", "files"),
    [
        # A mention, where nothing is headed by it.
        (alert("HighLatency"), {"a.md": "## Timeouts\nAlert: HighLatency. Wanted."}),
        (alert("NodeDiskPressure", host="n1"), {"a.md": "## Evicted pods\nAlert: NodeDiskPressure. Wanted."}),
        (ERRORS, {"cart.md": "## Deploying\nWatch the error rate.", "a.md": "HighErrorRate: Wanted."}),
        (alert("CartHighLatency"), {"cart.md": "## Keys\nThis is slow.", "a.md": "## High latency\nWanted."}),
        # A heading before a mention, even the service's own.
        (ERRORS, {"cart.md": "# Cart\nAlerts: HighErrorRate.\n## HighErrorRate\nWanted."}),
        (
            ERRORS,
            {"cart.md": "## Alerts\n- [HighErrorRate](HighErrorRate.md)", "HighErrorRate.md": "Wanted."},
        ),
        (
            ERRORS,
            {"cart.md": "---\nalerts: [HighErrorRate]\n---\n## Backups\nNo.", "HighErrorRate.md": "Wanted"},
        ),
        (OOM, {"cart.md": "# Cart\nFor OOMKilled, see k8s.md.", "k8s.md": "## OOMKilled\nWanted."}),
        # The service's own heading before a general one.
        (ERRORS, {"cart.md": "## High error rate\nWanted.", "HighErrorRate.md": "5xx is high. Roll back."}),
        (OOM, {"a.md": "## OOMKilled\nNo.", "cart.md": "# Cart\n## Out of memory\nWanted."}),
        (
            alert("CartHighErrorRate"),
            {"cart.md": "## Error rate SLO\nNo.", "CartHighErrorRate.md": "Wanted."},
        ),
        (alert("HostDiskFull", host="n1"), {"a.md": "## Node disk full\nNo.\n## HostDiskFull\nWanted."}),
        (ERRORS, {"a.md": "## HighErrorRateCritical\nNo.\n## HighErrorRate\nWanted."}),
        (CRASH, {"a.md": "## CrashLoopBackOff\nNo.", "cart.md": "# Cart\n## Keeps restarting\nWanted."}),
        (
            alert("HighErrorRate", "tax-api"),
            {"a.md": "## HighErrorRate\nNo.", "tax.md": "## Error rate\nWanted."},
        ),
        # Another service's is left out.
        (CRASH, {"api.md": "## CrashLoopBackOff\nNo.", "k8s.md": "## Restarts\nCrashLoopBackOff? Wanted."}),
        (
            pods("crash_loop", "CrashLoopBackOff", "api-gateway"),
            {"api.md": "## CrashLoopBackOff\nNo.", "edge.md": "# API gateway\n## CrashLoopBackOff\nWanted."},
        ),
        # The cause before the crash loop, and the loop without it.
        (OOM, {"k8s.md": "## CrashLoopBackOff\nIf OOMKilled, see below.\n## OOMKilled\nWanted."}),
        (OOM, {"CrashLoopBackOff.md": "If OOMKilled, go on.", "KubeContainerOOMKilled.md": "Wanted."}),
        (OOM, {"k8s.md": "## CrashLoopBackOff\nWanted.", "postgres/OOMKilled.md": "Lower work_mem."}),
        # The host, or the system, chooses between equals.
        (alert("DiskFull", host="redis-1"), {"etcd/DiskFull.md": "No.", "redis/DiskFull.md": "Wanted."}),
        (OOM, {"docker.md": "## OOMKilled\nNo.", "kubernetes.md": "## OOMKilled\nWanted."}),
        (CRASH, {"docker.md": "## Crash loop\nNo.", "k8s.md": "## Pod keeps restarting\nWanted."}),
        (KILLED, {"docker.md": "## Exit code 137\nWanted.", "kubernetes.md": "## OOMKilled\nNo."}),
        (alert("KubePodCrashLooping"), {"docker.md": "## Crash loop\nNo.", "z.md": "Crash loops: Wanted."}),
    ],
)
async def test_the_best_section_is_quoted(tmp_path, finding, files):
    best, *_ = await found_for(finding, files, tmp_path)
    assert "Wanted" in best.text


async def test_words_scattered_over_a_section_are_no_match(tmp_path):
    files = {"deploy.md": "Mind the error log.\n\nThe rate limit is 10 a second."}
    assert await found_for(ERRORS, files, tmp_path) == []


async def test_each_file_is_named_before_more_of_one_and_far_weaker_matches_are_not(tmp_path):
    steps = "".join(f"## Step {n}\nPrune.\n" for n in range(3))
    files = {"a/DiskFull.md": steps, "b/DiskFull.md": "Prune.", "outage.md": "DiskFull fired."}
    found = await found_for(alert("DiskFull"), files, tmp_path)
    assert [each.file[0] for each in found] == ["a", "b", "a", "a"]


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda each: each.title)
def test_each_problem_that_has_names_is_one_that_its_system_finds(system):
    folder = Path(system.check.__code__.co_filename).parent
    source = "".join(file.read_text() for file in folder.glob("*.py"))
    source = re.sub(r"(?s)fault_names=\{.*?\}", "", source)
    spelt = [re.sub(r"\{.*?\}", ".+", each) for each in re.findall(r'"((?:\{[^"]*?\})?[a-z0-9_]+)"', source)]
    assert [name for name in system.fault_names if not any(re.fullmatch(e, name) for e in spelt)] == []

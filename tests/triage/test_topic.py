"""An incident is about what was asked about. Its cause, its fix and its end come from nowhere else."""

from datetime import UTC, datetime

import pytest

from agents.ops.findings import Finding, Service, Topic
from agents.ops.journal.entry import Entry
from agents.ops.systems.prometheus.labels import namespace_of, service_of, sources_of
from agents.ops.triage.related import in_common
from agents.ops.triage.stake import Stake
from agents.ops.triage.topic import topic_of


def workload(target, level="critical", **more):
    name, namespace = Service.at(target)
    subject = target if level != "ok" else ""
    return Finding(
        system="prod", level=level, subject=subject, summary=target, service=name, namespace=namespace, **more
    )


def alert(name, target="", level="warning"):
    service, namespace = Service.at(target)
    about = {"service": service, "namespace": namespace, "summary": f"{name} {target}".strip()}
    return Finding(system="metrics", level=level, subject=name, problem="alert_firing", **about)


SEEN = [
    workload("pay/api", "warning"),
    workload("staging/api"),
    workload("search/indexer"),
    workload("pay/gateway", "ok"),
    workload("shop/pay", "ok"),
    workload("shop/all", "ok"),
    workload("shop/web", "warning", problem="dependency_unreachable", evidence=("db:5432: refused",)),
    workload("shop/db", "warning"),
    workload("staging/db", "warning"),
    alert("DiskFull"),
    alert("Late", "배송"),
    alert("Errors", "pay/api"),
    alert("Errors", "search/indexer"),
]
GRAVEST = {"staging/api", "search/indexer", "Errors search/indexer"}
API = {"pay/api", "Errors pay/api"}


@pytest.mark.parametrize(
    ("complaint", "expected"),
    [
        ("", GRAVEST),
        ("the site is down, all of it", GRAVEST),
        ("pay/api", API),
        ("API is slow in pay", API),
        ("api", API | {"staging/api"}),
        ("GET /v1/indexer fails", {"search/indexer", "Errors search/indexer"}),
        ("indexer is down in staging", set()),
        ("other/api", set()),
        ("gateway returns 502", set()),
        ("staging is broken", {"staging/api"}),
        ("DiskFull", {"DiskFull"}),
        ("DiskFull, and pay/api is down", API | {"DiskFull"}),
        ("Errors on pay/api", API),
        ("Errors", API | {"search/indexer", "Errors search/indexer"}),
        ("web", {"shop/web", "shop/db"}),
        ("web이 안 돼요", {"shop/web", "shop/db"}),
        ("DiskFull이 계속 떠요", {"DiskFull"}),
        ("또DiskFull", {"DiskFull"}),
        ("pay/api는 왜 느려요", API),
        ("pay의 api가 느려요", API),
        ("staging에서 indexer가 죽어요", set()),
        ("staging 네임스페이스 indexer", set()),
        ("배송이 늦어요", {"Late 배송"}),
        ("결제가 안 돼요", GRAVEST),
        ("deployment/db in shop", {"shop/db"}),
        ("pod/web-7d9f8b6c5d-x7k2p is crashing", {"shop/web", "shop/db"}),
        ("shop/db-0", {"shop/db"}),
        ("web-service is down", {"shop/web", "shop/db"}),
        ("gateway/web is broken", {"shop/web", "shop/db"}),
    ],
)
def test_a_complaint_puts_at_stake_what_it_names(complaint, expected):
    stake = Stake.of(SEEN, topic_of(complaint, SEEN), (), ())

    assert {each.summary for each in SEEN if stake.holds(each)} == expected


def test_an_alerts_namesake_on_another_service_does_not_stand_in_the_way():
    stake = Stake.of(SEEN, Topic(alerts=("Errors",), services=(Service("api", "pay"),)), (), ())

    assert stake.holds(alert("Errors", "pay/api"))
    assert not stake.holds(alert("Errors", "staging/api", "critical"))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"pod": "cart-7d9f8b6c5d-x7k2p", "job": "kube-state-metrics", "container": "app"}, {"shop/cart"}),
        ({"pod": "cart-0", "job": "kubernetes-pods", "namespace": "shop"}, {"shop/cart"}),
        ({"pod": "cart-29310042-x7k2p"}, {"shop/cart"}),
        ({"job_name": "cart-29310042", "job": "kube-state-metrics", "namespace": "shop"}, {"shop/cart"}),
        ({"job_name": "cart", "job": "kube-state-metrics"}, {"shop/cart"}),
        ({"job_name": "cart-42", "job": "kube-state-metrics"}, set()),
        ({"pod": "cart-0", "node": "n1", "namespace": "staging"}, set()),
        ({"service": "cart-svc", "namespace": "shop"}, {"shop/cart"}),
        ({"service": "shop-cart"}, {"shop/cart"}),
        ({"service": "ingress", "exported_service": "cart"}, {"shop/cart"}),
        ({"consumergroup": "billing", "job": "kafka-exporter", "namespace": "kafka"}, {"pay/billing-worker"}),
        ({"container_label_com_docker_compose_service": "cart", "job": "docker"}, {"shop/cart"}),
        ({"name": "cart", "image": "cart:1", "job": "cadvisor"}, {"shop/cart"}),
        ({"name": "cart", "instance": "cadvisor:8080"}, {"shop/cart"}),
        ({"name": "cart", "alertname": "ContainerHighCpu"}, {"shop/cart"}),
        ({"container": "cart", "name": "9f2c1e", "image": "cart:1", "job": "kubelet"}, {"shop/cart"}),
        ({"name": "eth0", "job": "cart"}, {"shop/cart"}),
        ({"service": "cart-svc", "namespace": "staging"}, set()),
        ({"service": "cart-cache"}, set()),
        ({"service": "cart-api"}, set()),
    ],
)
def test_an_alert_finds_its_workload_under_another_name_but_no_sibling(labels, expected):
    about = Service(service_of([labels]), namespace_of([labels]))
    running = [workload("shop/cart"), workload("shop/cart-api", "ok"), workload("pay/billing-worker")]

    stake = Stake.of([alert("Errors", str(about)), *running], Topic(alerts=("Errors",)), (), ())

    assert {each.summary for each in running if stake.holds(each)} == expected


@pytest.mark.parametrize("length", range(45, 58))
@pytest.mark.parametrize("between", ["-7d9f8b6c5d-", "-29310042-", "-"])
def test_a_pod_whose_name_was_cut_still_means_its_workload(length, between):
    name = "acme-notifications-worker".rjust(length, "a")
    pod, seen = f"{name}{between}"[:58] + "x7k2p", [workload(f"shop/{name}")]

    assert service_of([{"alertname": "KubePodNotReady", "pod": pod}]) == name
    assert [each.name for each in topic_of(f"{pod} is crashing", seen).services] == [name]


@pytest.mark.parametrize("kind", ["persistentvolumeclaim", "resourcequota"])
def test_an_alert_on_something_else_keeps_its_namespace_and_is_not_about_its_node(kind):
    labels = {kind: "data", "namespace": "shop", "job": "kubelet", "node": "n1"}

    assert (service_of([labels]), namespace_of([labels])) == ("", "shop")


@pytest.mark.parametrize(
    ("name", "labels", "expected"),
    [
        ("KubeDeploymentReplicasMismatch", {"deployment": "csv-exporter"}, "csv-exporter"),
        ("KubePodCrashLooping", {"pod": "node-exporter-x7k2p"}, "node-exporter"),
        ("KubePodCrashLooping", {"pod": "kube-state-metrics-7d9f8b6c5d-x7k2p"}, ""),
        ("NodeFilesystemAlmostOutOfSpace", {"pod": "node-exporter-x7k2p"}, ""),
    ],
)
def test_an_exporter_is_the_service_only_of_an_alert_on_a_workload(name, labels, expected):
    assert service_of([{"alertname": name, "service": "kube-state-metrics"} | labels]) == expected


@pytest.mark.parametrize(
    ("labels", "is_linked"),
    [
        ({"job": "kubelet"}, True),
        ({"job": "kubelet", "instance": "n1:10250"}, True),
        ({"job": "kubelet", "instance": "n2:10250"}, False),
        ({"job": "node-exporter"}, False),
        ({}, False),
    ],
)
def test_an_alert_with_no_service_goes_with_the_down_targets_that_it_names(labels, is_linked):
    fired = alert("TargetDown").model_copy(update={"sources": tuple(sources_of(labels))})
    sources = tuple(sources_of({"job": "kubelet", "instance": "n1:10250"}))
    about = {"subject": "job kubelet", "problem": "targets_down", "service": "n1", "sources": sources}
    seen = [fired, Finding(system="metrics", level="warning", summary="down", **about), workload("n1")]

    assert Stake.of(seen, Topic(alerts=("TargetDown",)), (), ()).faults == (seen if is_linked else [fired])


@pytest.mark.parametrize(
    ("name", "linked"),
    [
        ("KafkaBrokerDown", ["under_replicated_partitions"]),
        ("UnderReplicatedPartitions", ["under_replicated_partitions"]),
        ("ElasticsearchClusterRed", ["red_cluster"]),
        ("ElasticsearchDiskOutOfSpace", ["disk_watermark"]),
        ("KafkaConsumerPartitionLag", []),
        ("ElasticsearchHeapUsageTooHigh", []),
        ("KubeDeploymentReplicasMismatch", []),
    ],
)
def test_an_alert_on_brokers_or_shards_goes_with_their_own_findings(name, linked):
    problems = ("under_replicated_partitions", "red_cluster", "disk_watermark")
    seen = [
        alert(name),
        *(Finding(system=each, level="warning", problem=each, summary="") for each in problems),
    ]

    critical = seen[0].model_copy(update={"level": "critical"})
    silenced = seen[0].model_copy(update={"level": "ok", "muted": True})
    named = Topic(alerts=(name,))

    for fired, topic in ((critical, named), (silenced, named), (critical, Topic())):
        faults = Stake.of([fired, *seen[1:]], topic, (), ()).faults
        assert [each.problem for each in faults if not each.is_alert] == linked


@pytest.mark.parametrize("name", ["ElasticsearchClusterRed", "ElasticsearchDiskOutOfSpace"])
def test_the_full_disk_and_the_lost_shards_of_one_cluster_are_related(name):
    seen = [
        alert("ElasticsearchClusterRed"),
        alert("ElasticsearchDiskOutOfSpace"),
        *(
            Finding(system="logs", level="critical", problem=p, subject=p, summary="")
            for p in ("red_cluster", "disk_watermark")
        ),
    ]
    stake = Stake.of(seen, Topic(alerts=(name,)), (), ())

    assert [in_common(stake, each, seen) for each in seen if not stake.holds(each)] == ["logs", "logs"]


def test_word_that_an_alert_cleared_counts_though_it_came_after_a_triage():
    def entry(kind, minute, fires):
        at, topic = datetime(2026, 1, 1, 3, minute, tzinfo=UTC), Topic(alerts=("Errors",), fires=fires)
        return Entry(id="", kind=kind, at=at, systems=(), channel="C", thread="1", title="", topic=topic)

    thread = [entry("alert", 0, True), entry("incident", 6, True), entry("alert", 5, False)]
    assert topic_of("triage again", SEEN, thread) == Topic(alerts=("Errors",))


def test_one_name_of_a_groups_several_means_that_alert_alone():
    topic = Topic(alerts=("DiskFull", "Errors"), fires=True)
    place = {"systems": (), "channel": "C", "thread": "1"}
    entry = Entry(id="a", kind="alert", at=datetime.now(UTC), title="fired", topic=topic, **place)

    one = topic_of("Errors on api", SEEN, [entry])
    assert one.alerts == ("Errors",)
    triaged = Entry(id="b", kind="incident", at=datetime.now(UTC), title="api", topic=one, **place)
    assert topic_of("triage again", SEEN, [entry, triaged]) == one
    assert topic_of("DiskFull, Errors: full", SEEN, [entry]) == topic
    on_api = alert("Errors").model_copy(update={"service": "api"})
    assert topic_of("DiskFull on db and Errors on api", [on_api], [entry]) == topic

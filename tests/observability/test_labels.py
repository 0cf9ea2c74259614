"""What stock alerts are about, with the labels that the usual ways to scrape add to them."""

import pytest

from agents.ops.findings import Service, Site, nodes_in
from agents.ops.systems.prometheus.labels import PROJECT_LABEL, namespace_of, service_of, sites_of, thing_of


def operator(exporter):
    """As a ServiceMonitor labels a target."""
    own = {"service": f"stack-{exporter}", "pod": f"stack-{exporter}-x7k2p", "container": exporter}
    return own | {"job": exporter, "namespace": "monitoring"}


def chart(exporter):
    """As the `prometheus` Helm chart does. The node is the one that the exporter runs on."""
    own = {"service": f"prometheus-{exporter}", "node": "n9"}
    return own | {"job": "kubernetes-service-endpoints", "namespace": "monitoring"}


def about(name, labels):
    labelled = [{"alertname": name} | labels]
    return Service(service_of(labelled), namespace_of(labelled))


@pytest.mark.parametrize("scraped", [operator, chart])
@pytest.mark.parametrize(
    ("name", "labels", "expected"),
    [
        ("KubePodCrashLooping", {"namespace": "shop", "pod": "db-0", "container": "app"}, "shop/db"),
        ("KubePodCrashLooping", {"pod": "node-exporter-x7k2p"}, "monitoring/node-exporter"),
        ("KubeJobFailed", {"namespace": "shop", "job_name": "settle-29310000"}, "shop/settle"),
    ],
)
def test_an_alert_on_an_object_is_not_about_what_reported_it(scraped, name, labels, expected):
    assert about(name, scraped("kube-state-metrics") | labels) == Service.at(expected)


@pytest.mark.parametrize("name", ["InstanceDown", "NodeExporterDown"])
def test_an_alert_on_a_target_keeps_the_job_that_ties_it_to_that(name):
    assert about(name, chart("node-exporter")) == Service("kubernetes-service-endpoints", "monitoring")


@pytest.mark.parametrize(
    ("name", "labels", "is_on_it"),
    [
        ("KubernetesNodeNotReady", chart("kube-state-metrics"), True),
        ("KubernetesMemoryPressure", chart("kube-state-metrics"), True),
        ("HostOutOfMemory", chart("node-exporter"), True),
        ("InstanceDown", {"job": "node", "node": "n9"}, True),
        ("HostOutOfMemory", {"job": "node", "instance": "n9:9100"}, True),
        ("RabbitmqNodeDown", chart("rabbitmq-exporter"), False),
        ("KubernetesHpaScaleInability", chart("kube-state-metrics"), False),
        ("KubePodNotReady", chart("kube-state-metrics") | {"pod": "node-0"}, False),
        ("KubeletVolumeFull", {"job": "kubelet", "node": "n9"}, False),  # the node is its service
        ("NodejsEventLoopLag", {"job": "api", "node": "n9"}, False),
        ("HighErrorRate", {"job": "node-api", "node": "n9"}, False),
    ],
)
def test_a_job_hides_no_node_that_an_alert_is_about(name, labels, is_on_it):
    assert nodes_in(sites_of([{"alertname": name} | labels])) == (["n9"] if is_on_it else [])


def test_only_what_runs_beside_a_container_tells_where_that_is():
    labels = {PROJECT_LABEL: "shop", "instance": "app-01:8080", "name": "shop-db-1", "image": "db:1"}

    assert sites_of([labels]) == (Site("app-01", "shop"),)
    assert sites_of([labels | {"service": "orders"}]) == ()
    assert sites_of([labels, {"service": "db"}]) == ()


def test_a_machine_named_after_its_cluster_is_told_from_the_next():
    labels = {"job": "node-exporter", "cluster": "prod", "instance": "prod-db1:9100"}
    assert thing_of(labels) == "prod-db1:9100"

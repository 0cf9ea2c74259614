"""Access reviews, on the simulated cluster and on a real API server."""

from bot.demo.shop.kubernetes.scene import binding
from tests.clusters import eventually
from tests.team import OPERATOR


async def test_each_namespace_is_held_to_every_rule_and_secrets_are_warned_of(doctor, cluster):
    other = await cluster.neighbour()
    await other.forbid("events", also=["daemonsets"])
    rule = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}
    await cluster.create("roles", {"metadata": {"name": "nosy"}, "rules": [rule]})
    await cluster.create("rolebindings", binding("Role", "nosy"))
    places = {"good": [cluster.namespace], "short": [cluster.namespace, other.namespace]}
    systems = {name: cluster.settings | {"kind": "kubernetes", "namespaces": n} for name, n in places.items()}
    systems["wide"] = {"kind": "kubernetes", "kubeconfig": str(cluster.kubeconfig)}

    async def once_the_role_is_noticed():
        visit = await doctor({"systems": systems, "roles": {"operator": [OPERATOR]}})
        return "good: may get secrets" in visit.output and [visit]

    [visit] = await eventually(once_the_role_is_noticed)

    visit.entry("✓", f"good: reachable, may read and change Deployments in {cluster.namespace}")
    assert "never reads Secrets" in visit.entry("⚠", f"good: may get secrets in {cluster.namespace}")
    visit.entry("⚠", "good: may not list nodes")
    assert "Role there" in visit.entry("✗", f"short: may not list events in {other.namespace}")
    visit.entry("⚠", f"short: may not list daemonsets.apps in {other.namespace}")
    wide = visit.entry("✗", "wide: may not")
    assert all(words in wide for words in ("patch deployments.apps", "pods/log", "set `namespaces`"))
    assert len(visit.failures) == 2
    assert await cluster.writes() == await cluster.reads_of_secrets() == []

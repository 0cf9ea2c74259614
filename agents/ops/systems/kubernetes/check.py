"""The cluster's health check."""

from agents.ops.findings import Finding
from agents.ops.shown import counted
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.objects import Deployment


async def check(cluster: Cluster) -> list[Finding]:
    found = [Deployment(raw) for raw in await cluster.find.items("deployments")]
    return [
        Finding(
            system=cluster.name,
            level="warning" if each.ready else "critical",
            subject=each.target,
            problem="not_ready",
            summary=f"{each.name}: {each.ready} of {each.replicas} ready",
            service=each.name,
        )
        for each in found
        if each.ready < each.replicas
    ] or [Finding(system=cluster.name, level="ok", summary=f"{counted(len(found), 'deployment')} ready")]

"""Finds objects by the names that people use, and only in the allowed namespaces."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from agents.errors import Mistake, Refused, WhichOne, did_you_mean, no_such
from agents.ops.systems.kubernetes.api import Api, Forbidden, Json, View, side_by_side
from agents.ops.systems.kubernetes.names import is_namespace, split_target
from agents.ops.systems.kubernetes.objects import DaemonSet, Deployment, PodSet, ReplicaSet, StatefulSet
from agents.ops.systems.kubernetes.pods import Pod

Named = Deployment | PodSet | Pod
N = TypeVar("N", bound=Named)


def left_out(forbidden: Collection[str]) -> str:
    return f"not allowed to list {', '.join(sorted(forbidden))}" if forbidden else ""


class Finder:
    def __init__(self, api: Api, allowed: Sequence[str] | None) -> None:
        self._api = api
        self._allowed = allowed

    def require_allowed(self, namespace: str) -> None:
        if not is_namespace(namespace):
            raise Mistake("That is not a namespace's name, which has lower-case letters, digits and hyphens.")
        if self._allowed is not None and namespace not in self._allowed:
            raise Refused(
                f"Namespace {namespace} is not allowed. {did_you_mean(namespace, self._allowed)} "
                "An admin can add it to `namespaces`."
            )

    async def items(
        self,
        resource: str,
        view: Callable[[Json], View],
        namespace: str = "",
        *,
        labels: str = "",
        fields: str = "",
        forbidden: set[str] | None = None,
    ) -> list[View]:
        """From one namespace, or from every allowed one. Given `forbidden`, a refusal is only noted there."""

        async def listed(place: str) -> list[View]:
            try:
                return await self._api.items(resource, view, place, labels, fields)
            except Forbidden:
                if forbidden is None:
                    raise
                forbidden.add(resource)
                return []

        if namespace:
            self.require_allowed(namespace)
        if namespace or resource == "nodes" or not self._allowed:
            return await listed(namespace)
        async with side_by_side() as group:
            lists = [group.create_task(listed(place)) for place in dict.fromkeys(self._allowed)]
        return [item for each in lists for item in each.result()]

    async def pod_sets(self, namespace: str = "", *, fields: str = "", forbidden: set[str]) -> list[PodSet]:
        """Those that Handrail's account may list, which need not be any."""
        async with side_by_side() as group:
            stateful = group.create_task(
                self.items("statefulsets", StatefulSet, namespace, fields=fields, forbidden=forbidden)
            )
            daemons = group.create_task(
                self.items("daemonsets", DaemonSet, namespace, fields=fields, forbidden=forbidden)
            )
        return [*stateful.result(), *daemons.result()]

    async def current(self, target: str) -> Deployment | None:
        """The Deployment at NAMESPACE/NAME, if there is one."""
        namespace, name = split_target(target)
        self.require_allowed(namespace)
        raw = await self._api.get("deployments", namespace, name)
        return Deployment(raw) if raw else None

    async def deployment(self, target: str) -> Deployment:
        namespace, name = split_target(target)
        found = _only(await self.items("deployments", Deployment, namespace, fields=f"metadata.name={name}"))
        if found is None:
            raise _unknown("Deployment", target, await self.items("deployments", Deployment))
        return found

    async def workload_or_pod(self, target: str) -> Named:
        found = await self._workload_or_pod(target)
        if found is None:
            raise _unknown("workload or pod", target, await self._workloads())
        return found

    async def scope(self, target: str) -> Named | str:
        """A workload, a pod or a namespace's name, tried in that order. `NAME/` is always a namespace."""
        target = target.strip()
        if not target:
            return ""
        if not target.endswith("/") and (found := await self._workload_or_pod(target)):
            return found
        if await self._is_in_use(namespace := target.removesuffix("/")):
            return namespace
        known = await self._workloads()
        places = () if "/" in namespace else {*(self._allowed or ()), *(each.namespace for each in known)}
        raise _unknown("workload, pod or namespace", namespace, known, places)

    async def replica_sets(self, deployment: Deployment) -> list[ReplicaSet]:
        """Newest revision first."""
        found = await self.items("replicasets", ReplicaSet, deployment.namespace, labels=deployment.selector)
        owned = [each for each in found if each.owner.get("uid") == deployment.uid]
        return sorted(owned, key=lambda each: -each.revision)

    async def pods(self, workload: Deployment | PodSet, replica_sets: Sequence[ReplicaSet]) -> list[Pod]:
        owners = {workload.uid, *(each.uid for each in replica_sets)}
        found = await self.items("pods", Pod, workload.namespace, labels=workload.selector)
        return [pod for pod in found if pod.owner_uid in owners]

    async def pods_of(self, scope: Named | str) -> list[Pod]:
        """Worst first."""
        if isinstance(scope, Pod):
            return [scope]
        if isinstance(scope, str):
            found = await self.items("pods", Pod, scope)
        else:
            replica_sets = await self.replica_sets(scope) if isinstance(scope, Deployment) else []
            found = await self.pods(scope, replica_sets)
        return sorted(found, key=Pod.worst_first)

    async def _workload_or_pod(self, target: str) -> Named | None:
        namespace, name = split_target(target)
        fields = f"metadata.name={name}"
        return (
            _only(await self.items("deployments", Deployment, namespace, fields=fields))
            or _only(await self.pod_sets(namespace, fields=fields, forbidden=set()))
            or _only(await self.items("pods", Pod, namespace, fields=fields))
        )

    async def _workloads(self) -> list[Named]:
        return [*await self.items("deployments", Deployment), *await self.pod_sets(forbidden=set())]

    async def _is_in_use(self, namespace: str) -> bool:
        """Judged by its contents, since listing namespaces would take a cluster-wide permission."""
        if self._allowed is not None or not is_namespace(namespace):
            return namespace in (self._allowed or ())
        return bool(
            await self.items("deployments", Deployment, namespace) or await self.items("pods", Pod, namespace)
        )


def _only(found: Sequence[N]) -> N | None:
    targets = sorted({each.target for each in found})
    if len(targets) > 1:
        name = found[0].name
        raise WhichOne(f"{name} is in {len(targets)} namespaces. {did_you_mean('', targets)}", name, targets)
    return found[0] if found else None


def _unknown(kind: str, target: str, known: Sequence[Named], namespaces: Collection[str] = ()) -> WhichOne:
    name = split_target(target)[1]
    if elsewhere := [each.target for each in known if each.name == name]:
        return WhichOne(f"There is no {kind} {target}. {did_you_mean(target, elsewhere)}", target, elsewhere)
    # Names are compared bare: a shared namespace would make any two of them look alike.
    return no_such(kind, name, {*namespaces, *(each.name for each in known)})

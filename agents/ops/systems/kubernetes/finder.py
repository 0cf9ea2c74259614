"""Finds objects by the names that people use, and only in the allowed namespaces."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from agents.errors import Mistake, Refused, WhichOne, did_you_mean, no_such
from agents.ops.systems.kubernetes.api import Api, Forbidden, Json, View, side_by_side
from agents.ops.systems.kubernetes.names import DEPLOYMENT, KIND, is_namespace, split_target
from agents.ops.systems.kubernetes.objects import DaemonSet, Deployment, PodSet, ReplicaSet, StatefulSet
from agents.ops.systems.kubernetes.pods import Brood, Maker, Pod

Named = Deployment | PodSet | Pod | Brood
N = TypeVar("N", bound=Named)

MOST_OFFERED = 5
_ONLY_BY_PODS = "I see a Job or CronJob only while it has pods, but `events` may still tell of one."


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

    async def deployment(self, target: str, kubectl: str = "") -> Deployment:
        """`kubectl` is the command that would do the same for a StatefulSet: `rollout restart`."""
        kind, target = await self._without_kind(target)
        namespace, name = split_target(target)
        if kind and not re.fullmatch(DEPLOYMENT, kind):
            raise Mistake(f"Handrail does this only for Deployments, so not for {kind}/{name}. Use kubectl.")
        found = _only(await self.items("deployments", Deployment, namespace, fields=f"metadata.name={name}"))
        if found and (rollout := await self._rollout_of(found)):
            raise Refused(
                f"{found.target} only holds the template of the Argo Rollout {rollout}, which runs its pods "
                "and keeps its revisions. Handrail can read only its pods, logs and events. Use kubectl."
            )
        if found:
            return found
        known = await self.items("deployments", Deployment)
        # An account that may not list pods can still be told the nearest Deployments.
        with contextlib.suppress(Forbidden):
            other = await self._workload_or_pod(target) or _brood(name, await self._pods_near(target))
            if other:
                raise _no_deployment(target, other, known, kubectl)
        raise _unknown("Deployment", target, known)

    async def workload_or_pod(self, target: str) -> Named:
        _, target = await self._without_kind(target)
        return await self._workload_or_pod(target) or await self._by_its_pods("workload or pod", target)

    async def scope(self, target: str, *, namespace_first: bool = False) -> Named | str:
        """A workload, a pod or a namespace's name, tried in that order. `NAME/` is always a namespace."""
        _, target = await self._without_kind(target.strip())
        if not target:
            return ""
        # An account that may not list pods can still be shown a workload's events.
        with contextlib.suppress(Forbidden):
            if namespace_first and await self._is_in_use(target):
                return target
        if not target.endswith("/") and (found := await self._workload_or_pod(target)):
            return found
        if await self._is_in_use(namespace := target.removesuffix("/")):
            return namespace
        if target.endswith("/"):
            self.require_allowed(namespace)
            raise _vacant(namespace, self._namespaces(await self._workloads()))
        kind = f"workload, pod or {'allowed' if self._allowed else 'non-empty'} namespace"
        return await self._by_its_pods(kind, target, or_namespace="/" not in target)

    async def require_in_use(self, namespace: str) -> None:
        """Kubernetes answers for a misspelt namespace as it does for an empty one."""
        with contextlib.suppress(Forbidden):
            if namespace and not await self._is_in_use(namespace):
                raise _vacant(namespace, self._namespaces(await self._workloads()))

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
        elif isinstance(scope, Brood):
            found = scope.pods
        else:
            replica_sets = await self.replica_sets(scope) if isinstance(scope, Deployment) else []
            found = await self.pods(scope, replica_sets)
        return sorted(found, key=Pod.worst_first)

    async def _without_kind(self, target: str) -> tuple[str, str]:
        """Parts `deploy/web` as kubectl would, unless there is a namespace called `deploy`."""
        kind, _, rest = target.partition("/")
        if not rest or not re.fullmatch(KIND, kind):
            return "", target
        with contextlib.suppress(Forbidden):
            if "/" not in rest and await self._is_in_use(kind):
                return "", target
        return kind, rest

    async def _rollout_of(self, deployment: Deployment) -> str:
        """The name of the Argo Rollout that runs in its place, if one does."""
        if deployment.replicas:
            return ""
        found = await self.items("replicasets", ReplicaSet, deployment.namespace, labels=deployment.selector)
        return next((each.rollout for each in found if deployment.is_template_of(each)), "")

    async def _workload_or_pod(self, target: str) -> Named | None:
        namespace, name = split_target(target)
        fields = f"metadata.name={name}"
        found: list[Named] = [*await self.items("deployments", Deployment, namespace, fields=fields)]
        # What is a Deployment in one namespace can be a StatefulSet in the next.
        if not (found and namespace):
            found += await self.pod_sets(namespace, fields=fields, forbidden=set())
        workload = _only(found)
        if isinstance(workload, Deployment) and (rollout := await self._rollout_of(workload)):
            pods = await self.items("pods", Pod, workload.namespace, labels=workload.selector)
            return _brood(rollout, pods) or workload
        return workload or _only(await self.items("pods", Pod, namespace, fields=fields))

    async def _by_its_pods(self, kind: str, target: str, *, or_namespace: bool = False) -> Brood:
        """The last resort, since it reads every pod."""
        name, pods = split_target(target)[1], await self._pods_near(target)
        if found := _brood(name, pods):
            return found
        known = await self._workloads()
        others = {pod.maker.parent.name for pod in pods} - {""}
        error = _unknown(kind, target, known, others | (self._namespaces(known) if or_namespace else set()))
        begun = [pod for pod in sorted(pods, key=Pod.worst_first) if pod.name.startswith(name)]
        # A Job is often named after its workload, as `web-migrate` is. Any other near name is a slip.
        if not begun and all(name.startswith(f"{each}-") for each in error.options):
            raise WhichOne(f"{error} {_ONLY_BY_PODS}", error.word, error.options)
        if not begun or any(each.name == name for each in known):
            raise error
        # Part of a workload's name stands for the workload. More than all of it stands for some of its pods.
        meant = (owner if (owner := pod.maker.parent.name).startswith(name) else pod.name for pod in begun)
        options = list(dict.fromkeys(meant))[:MOST_OFFERED]
        raise WhichOne(f"There is no {kind} {name}. Did you mean {' or '.join(options)}?", name, options)

    async def _pods_near(self, target: str) -> list[Pod]:
        return await self.items("pods", Pod, split_target(target)[0])

    def _namespaces(self, known: Sequence[Named]) -> set[str]:
        return {*(self._allowed or ()), *(each.namespace for each in known)}

    async def _workloads(self) -> list[Named]:
        return [*await self.items("deployments", Deployment), *await self.pod_sets(forbidden=set())]

    async def _is_in_use(self, namespace: str) -> bool:
        """Judged by its contents, since listing namespaces would take a cluster-wide permission."""
        if self._allowed is not None or not is_namespace(namespace):
            return namespace in (self._allowed or ())
        # Where every pod is refused, only the events say why.
        return bool(
            await self.items("deployments", bool, namespace)
            or await self.items("pods", bool, namespace)
            or await self.pod_sets(namespace, forbidden=set())
            or await self.items("events", bool, namespace, forbidden=set())
        )


def _only(found: Sequence[N]) -> N | None:
    targets = sorted({each.target for each in found})
    if len(targets) > 1:
        name = found[0].name
        raise WhichOne(f"{name} is in {len(targets)} namespaces. {did_you_mean('', targets)}", name, targets)
    return found[0] if found else None


def _brood(name: str, pods: Sequence[Pod]) -> Brood | None:
    made: defaultdict[tuple[str, Maker], list[Pod]] = defaultdict(list)
    for pod in pods:
        if maker := next((each for each in (pod.maker, pod.maker.parent) if each.name == name), None):
            made[pod.namespace, maker].append(pod)
    return _only([Brood(maker, its_pods) for (_, maker), its_pods in made.items()])


def _no_deployment(target: str, other: Named, known: Sequence[Deployment], kubectl: str) -> WhichOne:
    """Even with no option of its own, this lets another kind of system be offered."""
    if isinstance(other, Pod | Brood):
        parent = (other if isinstance(other, Pod) else other.pods[0]).maker.parent.name
        if (owner := f"{other.namespace}/{parent}") in (each.target for each in known):
            return WhichOne(
                f"{other.name} is only part of a Deployment. Did you mean {owner}?", target, [owner]
            )
    kind = "pod" if isinstance(other, Pod) else other.kind
    advice = "Use kubectl."
    if kubectl and isinstance(other, PodSet):
        advice = f"Use: kubectl -n {other.namespace} {kubectl} {kind.lower()}/{other.name}"
    if isinstance(other, DaemonSet) and kubectl.startswith("scale"):
        advice = "It runs one pod on each node, so it has no size to set."
    return WhichOne(
        f"{other.target} is a {kind}, and Handrail does this only for Deployments. {advice}", target, []
    )


def _vacant(namespace: str, known: Collection[str]) -> WhichOne:
    said = f"I find nothing in namespace {namespace}, which may not exist. {did_you_mean(namespace, known)}"
    return WhichOne(said, namespace, no_such("namespace", namespace, known).options)


def _unknown(kind: str, target: str, known: Sequence[Named], others: Collection[str] = ()) -> WhichOne:
    name = split_target(target)[1]
    if elsewhere := [each.target for each in known if each.name == name]:
        return WhichOne(f"There is no {kind} {target}. {did_you_mean(target, elsewhere)}", target, elsewhere)
    # Names are compared bare: a shared namespace would make any two of them look alike.
    names = {*others, *(each.name for each in known)}
    error = no_such(kind, name, names)
    # The pod that an alert names has often been replaced by the time someone asks.
    owner = max((each for each in names if name.startswith(f"{each}-")), key=len, default="")
    if owner and not error.options:
        return WhichOne(f"There is no {kind} {name}. Did you mean {owner}?", name, [owner])
    return error

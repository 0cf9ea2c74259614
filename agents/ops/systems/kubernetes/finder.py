"""Finds objects by the names that people use, and only in the allowed namespaces."""

from collections.abc import Sequence
from typing import TypeVar

from agents.errors import Mistake, Refused, did_you_mean
from agents.ops.systems.kubernetes.api import Api, Json
from agents.ops.systems.kubernetes.names import is_namespace, split_target
from agents.ops.systems.kubernetes.objects import Deployment, Pod, ReplicaSet, Resource

R = TypeVar("R", bound=Resource)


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
        self, resource: str, namespace: str = "", labels: str = "", fields: str = ""
    ) -> list[Json]:
        """From one namespace, or from every allowed one."""
        if namespace:
            self.require_allowed(namespace)
        found = []
        for each in [namespace] if namespace else dict.fromkeys(self._allowed or [""]):
            found += await self._api.items(resource, each, labels=labels, fields=fields)
        return found

    async def current(self, target: str) -> Deployment | None:
        """The Deployment at NAMESPACE/NAME, if there is one."""
        namespace, name = split_target(target)
        self.require_allowed(namespace)
        raw = await self._api.get("deployments", namespace, name)
        return Deployment(raw) if raw else None

    async def deployment(self, target: str) -> Deployment:
        found = await self._named(Deployment, "deployments", target)
        if found is None:
            raise await self._unknown("Deployment", target)
        return found

    async def deployment_or_pod(self, target: str) -> Deployment | Pod:
        found = await self._deployment_or_pod(target)
        if found is None:
            raise await self._unknown("Deployment or pod", target)
        return found

    async def scope(self, target: str) -> Deployment | Pod | str:
        """A Deployment, a pod or a namespace's name, tried in that order. `NAME/` is always a namespace."""
        target = target.strip()
        if not target:
            return ""
        if not target.endswith("/") and (found := await self._deployment_or_pod(target)):
            return found
        if await self._is_in_use(namespace := target.removesuffix("/")):
            return namespace
        raise await self._unknown("Deployment, pod or namespace", namespace, with_namespaces=True)

    async def replica_sets(self, deployment: Deployment) -> list[ReplicaSet]:
        """Newest revision first."""
        found = map(ReplicaSet, await self.items("replicasets", deployment.namespace, deployment.selector))
        owned = [each for each in found if each.owner.get("uid") == deployment.uid]
        return sorted(owned, key=lambda each: -each.revision)

    async def pods(self, deployment: Deployment, replica_sets: Sequence[ReplicaSet]) -> list[Pod]:
        owners = {each.uid for each in replica_sets}
        found = map(Pod, await self.items("pods", deployment.namespace, deployment.selector))
        return [pod for pod in found if pod.owner.get("uid") in owners]

    async def _deployment_or_pod(self, target: str) -> Deployment | Pod | None:
        return await self._named(Deployment, "deployments", target) or await self._named(Pod, "pods", target)

    async def _named(self, view: type[R], resource: str, target: str) -> R | None:
        namespace, name = split_target(target)
        found = [view(raw) for raw in await self.items(resource, namespace, fields=f"metadata.name={name}")]
        if len(found) > 1:
            choices = did_you_mean("", (each.target for each in found))
            raise Mistake(f"{name} is in {len(found)} namespaces. {choices}")
        return found[0] if found else None

    async def _is_in_use(self, namespace: str) -> bool:
        """Judged by its contents, since listing namespaces would take a cluster-wide permission."""
        if self._allowed is not None or not is_namespace(namespace):
            return namespace in (self._allowed or ())
        return bool(await self.items("deployments", namespace) or await self.items("pods", namespace))

    async def _unknown(self, kind: str, target: str, *, with_namespaces: bool = False) -> Mistake:
        known = [Deployment(raw) for raw in await self.items("deployments")]
        namespace, name = split_target(target)
        # Names are compared bare: a shared namespace would make any two of them look alike.
        names = {each.name for each in known}
        if with_namespaces and not namespace:
            names |= {*(self._allowed or ()), *(each.namespace for each in known)}
        elsewhere = [each.target for each in known if each.name == name]
        hint = did_you_mean(target, elsewhere) if elsewhere else did_you_mean(name, names)
        return Mistake(f"There is no {kind} {target}. {hint}")

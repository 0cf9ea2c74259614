"""A simulated online shop whose checkout broke twelve minutes ago. Its systems speak their real APIs."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

import aiohttp

from bot.demo.shop.kubernetes import SimulatedCluster
from bot.demo.shop.kubernetes.scene import NAMESPACE, break_checkout, checkout_is_up, log_of, set_scene
from bot.demo.shop.surroundings import Surroundings

RUNBOOKS = Path(__file__).parent / "runbooks"
_TICK = 0.3


class Shop:
    namespace = NAMESPACE
    kubeconfig: Path
    """Set by `serving`."""

    def __init__(self, pod_start: float = 0.8) -> None:
        """`pod_start` is in seconds. A rollout of three pods takes three times that."""
        self.cluster = SimulatedCluster(pod_start=pod_start, log_of=log_of)
        set_scene(self.cluster)
        self.around = Surroundings()
        self.webhook_token = secrets.token_urlsafe(24)
        self._webhook = ""

    @property
    def systems(self) -> dict[str, Mapping[str, object]]:
        """As handrail.yml names them."""
        cluster = {"kind": "kubernetes", "kubeconfig": str(self.kubeconfig), "namespaces": [NAMESPACE]}
        return {"demo-cluster": cluster} | {name: each.settings for name, each in self.around.named.items()}

    @contextlib.asynccontextmanager
    async def serving(self, directory: Path) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as stack:
            for system in (self.cluster, *self.around.named.values()):
                await stack.enter_async_context(system.serving())
            self.kubeconfig = self.cluster.write_kubeconfig(directory / "shop.kubeconfig")
            stack.callback(asyncio.create_task(self._follow_checkout()).cancel)
            yield

    async def start_incident(self, webhook: str) -> None:
        """A hotfix fails like the release before it, and Alertmanager calls the webhook."""
        break_checkout(self.cluster)
        self.around.follow(checkout_is_up=False)
        self._webhook = webhook
        await self._notify()

    async def _follow_checkout(self) -> None:
        while True:
            if self.around.follow(checkout_is_up=checkout_is_up(self.cluster)) and self._webhook:
                await self._notify()
            await asyncio.sleep(_TICK)

    async def _notify(self) -> None:
        with contextlib.suppress(aiohttp.ClientError):
            await self.around.alertmanager.notify(self._webhook, self.webhook_token)

"""A simulated online shop whose checkout broke twelve minutes ago. Its systems speak their real APIs."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from bot.demo.shop.kubernetes import SimulatedCluster
from bot.demo.shop.kubernetes.scene import BROKEN_IMAGE, NAMESPACE, log_of, set_scene


class Shop:
    namespace = NAMESPACE
    kubeconfig: Path
    """Set by `serving`."""

    def __init__(self, pod_start: float = 0.8) -> None:
        """`pod_start` is in seconds. A rollout of three pods takes three times that."""
        self.cluster = SimulatedCluster(pod_start=pod_start, broken_images={BROKEN_IMAGE}, log_of=log_of)
        set_scene(self.cluster)

    @contextlib.asynccontextmanager
    async def serving(self, directory: Path) -> AsyncIterator[None]:
        async with self.cluster.serving():
            self.kubeconfig = self.cluster.write_kubeconfig(directory / "shop.kubeconfig")
            yield

"""A simulated cluster: the part of the Kubernetes API that Handrail uses, with a controller and a kubelet."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import AsyncIterator, Collection
from pathlib import Path

from aiohttp import web

from bot.demo.shop.kubernetes.controller import reconcile
from bot.demo.shop.kubernetes.kubelet import Kubelet, LogOf
from bot.demo.shop.kubernetes.server import ADMIN, HANDRAIL, Server
from bot.demo.shop.kubernetes.store import Json, Store

_TICK = 0.1


class SimulatedCluster:
    url: str
    """Set by `serving`."""

    def __init__(self, *, pod_start: float, broken_images: Collection[str] = (), log_of: LogOf | None = None):
        self.store = Store()
        self.kubelet = Kubelet(self.store, pod_start, broken_images, log_of)
        self.tokens = {user: secrets.token_urlsafe(24) for user in (ADMIN, HANDRAIL)}
        self.server = Server(self.store, self.kubelet, self.tokens)

    @property
    def delay(self) -> float:
        """Seconds before each answer to Handrail."""
        return self.server.delay

    @delay.setter
    def delay(self, seconds: float) -> None:
        self.server.delay = seconds

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        runner = web.AppRunner(self.server.application(), access_log=None, shutdown_timeout=1)
        await runner.setup()
        running = asyncio.create_task(self._run())
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            yield
        finally:
            running.cancel()
            await runner.cleanup()
            with contextlib.suppress(asyncio.CancelledError):
                await running

    def write_kubeconfig(self, path: Path) -> Path:
        return write_kubeconfig(path, {"server": self.url}, self.tokens[HANDRAIL])

    def step(self) -> bool:
        """One pass of the controller and the kubelet. True if it changed anything."""
        version = self.store.version
        reconcile(self.store)
        self.kubelet.run()
        return self.store.version != version

    def settle(self) -> None:
        while self.step():
            pass

    def afflict(self, app: str, fate: str) -> None:
        """Gives the app's present pods one of `FATES`. Pods that replace them are spared."""
        for pod in self.store.items("pods"):
            if pod["metadata"].get("labels", {}).get("app") == app:
                self.kubelet.fates[pod["metadata"]["name"]] = fate
        self.settle()

    async def _run(self) -> None:
        while True:
            self.store.changed.clear()
            if self.step():
                await asyncio.sleep(0)
                continue
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_TICK):
                    await self.store.changed.wait()


def write_kubeconfig(path: Path, cluster: Json, token: str) -> Path:
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "local",
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        "clusters": [{"name": "local", "cluster": cluster}],
        "users": [{"name": "local", "user": {"token": token}}],
    }
    path.unlink(missing_ok=True)
    path.touch(mode=0o600, exist_ok=False)
    path.write_text(json.dumps(config, indent=2))
    return path

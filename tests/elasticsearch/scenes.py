"""The same ways to set a scene, on the simulated cluster and on a real one."""

WATERMARKS = [f"cluster.routing.allocation.disk.watermark.{mark}" for mark in ("low", "high", "flood_stage")]


class Simulated:
    def __init__(self, server):
        self.server, self.url = server, server.url

    async def index(self, name, *documents, replicas=0, **state):
        self.server.create(name, documents=list(documents), replicas=replicas, **state)

    async def stream(self, name, *documents):
        await self.index(f".ds-{name}-000001", *documents, data_stream=name)

    async def watermarks(self, *values):
        self.server.cluster_settings = dict(zip(WATERMARKS, values, strict=True))


class Real:
    def __init__(self, session, url):
        self.session, self.url = session, url

    async def _send(self, method, path, body=None):
        async with self.session.request(method, self.url + path, json=body) as reply:
            assert reply.ok, await reply.text()

    async def clear(self):
        # Out of reach, so that the state of this machine's disk plays no part.
        await self.watermarks("3b", "2b", "1b")
        await self._send("DELETE", "/_data_stream/*")
        await self._send("DELETE", "/*")

    async def index(self, name, *documents, replicas=0, aliases=(), required_node="", closed=False):
        settings = {"number_of_replicas": replicas, "routing.allocation.require._name": required_node or None}
        body = {"settings": settings, "aliases": {alias: {} for alias in aliases}}
        await self._send("PUT", f"/{name}?wait_for_active_shards={0 if required_node else 1}", body)
        # A new index is yellow until the cluster has once tried to place it.
        await self._send("GET", "/_cluster/health?wait_for_events=languid")
        await self._write(name, documents)
        if closed:
            await self._send("POST", f"/{name}/_close?wait_for_active_shards=1")

    async def stream(self, name, *documents):
        settings = {"settings": {"number_of_replicas": 0}}
        template = {"index_patterns": [name], "data_stream": {}, "template": settings}
        await self._send("PUT", f"/_index_template/{name}", template)
        await self._write(name, documents)

    async def _write(self, name, documents):
        for document in documents:
            await self._send("POST", f"/{name}/_doc?refresh=true", document)

    async def watermarks(self, *values):
        await self._send(
            "PUT", "/_cluster/settings", {"persistent": dict(zip(WATERMARKS, values, strict=True))}
        )

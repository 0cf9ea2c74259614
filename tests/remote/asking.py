"""Asking a running bot through its HTTP API."""

import asyncio
import json

import aiohttp
from aiohttp import web

from tests.loopback import served

TOKEN = "an-api-token"
API = {"HANDRAIL_API_TOKEN": TOKEN}


def posted(url, token=TOKEN, **body):
    return aiohttp.request("POST", f"{url}/api/ask", headers={"Authorization": f"Bearer {token}"}, **body)


async def updates_in(reply):
    assert (reply.status, reply.content_type) == (200, "text/event-stream")
    lines = (await reply.text()).split("\n")
    return [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]


async def ask(url, question, orchestrator="ops", **more):
    async with posted(url, json={"question": question, "orchestrator": orchestrator, **more}) as reply:
        return await updates_in(reply)


def of_kind(kind, updates):
    return [update for update in updates if update["kind"] == kind]


class Silence:
    """A system or a model that never answers, and tells when it was asked and when its caller hung up."""

    def __init__(self):
        self.asked, self.dropped = asyncio.Event(), asyncio.Event()

    async def handle(self, request):
        self.asked.set()
        while request.transport and not request.transport.is_closing():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        self.dropped.set()
        return web.Response()

    def serving(self):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self.handle)
        return served(app)

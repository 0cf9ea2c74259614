"""Serves the page's files, and the one WebSocket over which it hears of changes and acts."""

import asyncio
import contextlib
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from aiohttp import WSMsgType, web
from pydantic import ValidationError

from bot.demo.page.actions import Request, Start, Starter
from bot.demo.workspace import File, Message, Workspace
from bot.demo.workspace.history import Change
from bot.demo.workspace.reading import read, read_attachment
from bot.demo.workspace.wire import Json

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PNG = b"\x89PNG\r\n\x1a\n"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def add_page(ws: Workspace, starters: Iterable[Starter] = (), note: str = "") -> None:
    page = _Page(ws, list(starters), note)
    ws.app.router.add_get("/", page.serve_file)
    ws.app.router.add_get("/static/{name}", page.serve_file)
    ws.app.router.add_get("/files/{id}", page.serve_shared_file)
    ws.app.router.add_get("/live", page.serve_socket)
    ws.app.on_shutdown.append(page.close)


class _Page:
    def __init__(self, ws: Workspace, starters: list[Starter], note: str) -> None:
        self._ws = ws
        self._starters = starters
        self._note = note
        self._files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES}
        self._browsers: dict[web.WebSocketResponse, asyncio.Queue[Json]] = {}
        self._actions: set[asyncio.Task[None]] = set()
        ws.history.watchers.append(self._show_change)
        ws.statuses.watchers.append(lambda: self._broadcast({"kind": "aside", **self._statuses()}))
        ws.homes.watchers.append(lambda: self._broadcast({"kind": "aside", **self._homes()}))

    async def serve_file(self, request: web.Request) -> web.FileResponse:
        _require_own_host(request)
        if not (path := self._files.get(request.match_info.get("name", "index.html"))):
            raise web.HTTPNotFound
        return web.FileResponse(
            path, headers=_HEADERS | {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"}
        )

    async def serve_shared_file(self, request: web.Request) -> web.Response:
        """Whatever a file is called, it is a PNG by its own bytes or else a download. It never runs."""
        _require_own_host(request)
        shared = (file for message in self._ws.history.messages.values() for file in message.files)
        if not (file := next((file for file in shared if file.id == request.match_info["id"]), None)):
            raise web.HTTPNotFound
        kind, how = ("image/png", "inline") if _is_png(file) else ("application/octet-stream", "attachment")
        headers = _HEADERS | {
            "Content-Security-Policy": "default-src 'none'; sandbox",
            "Content-Disposition": f"{how}; filename*=UTF-8''{quote(file.name, safe='')}",
        }
        return web.Response(body=file.content, content_type=kind, headers=headers)

    async def serve_socket(self, request: web.Request) -> web.WebSocketResponse:
        _require_own_host(request)
        if request.headers.get("Origin") != f"http://{request.host}":
            raise web.HTTPForbidden(text="Only the demo's own page may connect.")
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        outgoing = self._browsers[socket] = asyncio.Queue()
        outgoing.put_nowait(self._everything())
        sender = asyncio.create_task(_send_all(outgoing, socket))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    # An app that is slow to acknowledge one thing must not hold up the next.
                    action = asyncio.create_task(self._act(frame.data, outgoing))
                    self._actions.add(action)
                    action.add_done_callback(self._actions.discard)
        finally:
            del self._browsers[socket]
            sender.cancel()
        return socket

    async def close(self, _: web.Application) -> None:
        for action in self._actions:
            action.cancel()
        await asyncio.gather(*(socket.close() for socket in self._browsers))

    async def _act(self, raw: str, outgoing: asyncio.Queue[Json]) -> None:
        try:
            action = Request.model_validate_json(raw).root
            await (action.run(self._starters) if isinstance(action, Start) else action.perform(self._ws))
        except ValidationError:
            outgoing.put_nowait({"kind": "problem", "text": "That was empty, too long or malformed."})
        except LookupError as error:
            outgoing.put_nowait({"kind": "problem", "text": str(error)})

    def _show_change(self, change: Change) -> None:
        self._broadcast({"kind": change.kind, "message": _shown(change.message)})

    def _broadcast(self, news: Json) -> None:
        for outgoing in self._browsers.values():
            outgoing.put_nowait(news)

    def _statuses(self) -> Json:
        return {"statuses": dict(self._ws.statuses.lines)}

    def _homes(self) -> Json:
        return {"homes": {user: _shown(home) for user, home in self._ws.homes.by_user.items()}}

    def _everything(self) -> Json:
        directory = self._ws.directory
        return {
            "kind": "everything",
            "note": self._note,
            "bot": {"id": self._ws.bot_user, "name": directory.bot_name, "title": directory.app_name},
            "people": [asdict(person) for person in directory.people.values()],
            "channels": [asdict(c) | {"direct": c.kind == "im"} for c in directory.channels.values()],
            "groups": [{"id": key, "name": group.handle} for key, group in directory.groups.items()],
            "commands": list(directory.commands.values()),
            "starters": [
                {"index": index, "channel": s.channel, "text": s.text, "hint": s.hint, "runs": bool(s.action)}
                for index, s in enumerate(self._starters)
            ],
            "has_home": directory.has_home,
            **self._statuses(),
            **self._homes(),
            "messages": [_shown(message) for message in self._ws.history.messages.values()],
        }


def _shown(message: Message) -> Json:
    wire = message.as_json()
    # The page falls back on `readable` for a kind of block that it cannot draw.
    blocks = [block | {"readable": read(block)} for block in wire.get("blocks", [])]
    files = [file.as_json() | {"is_image": _is_png(file)} for file in message.files]
    blocks += [{"type": "attachment", "readable": read_attachment(each)} for each in message.attachments]
    place = {"channel": message.channel, "only_for": message.only_for, "other_bot": message.other_bot}
    return wire | place | {"user": message.user, "blocks": blocks, "files": files}


def _is_png(file: File) -> bool:
    return file.content.startswith(_PNG)


async def _send_all(outgoing: asyncio.Queue[Json], socket: web.WebSocketResponse) -> None:
    with contextlib.suppress(ConnectionError):
        while True:
            await socket.send_json(await outgoing.get())


def _require_own_host(request: web.Request) -> None:
    """Another site can point its own name at loopback, and would then pass the Origin check."""
    if request.url.host not in _LOOPBACK:
        raise web.HTTPForbidden(text="Open the demo at 127.0.0.1 or localhost.")

"""The HTTP side of the Web API: tokens, arguments, injected faults and the record of calls."""

import contextlib
import json
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from bot.demo.workspace.faults import Faults
from bot.demo.workspace.limits import Limits
from bot.demo.workspace.methods import METHODS, Method, State, require_scope
from bot.demo.workspace.responses import Responses
from bot.demo.workspace.validation import validate
from bot.demo.workspace.wire import Call, Json, Refusal

RESPONSE_URL = "response_url"
UPLOAD_URL = "upload_url"
VALIDATE = "blocks.validate"
_ADDED_BY_BOLT = "team_id"
_NOT_STRINGS = ("files", "length", "view")
_MAY_BE_EMPTY = ("status",)


class Api:
    def __init__(self, state: State, responses: Responses, limits: Limits) -> None:
        self.tokens = {"bot": f"xoxb-{secrets.token_hex(16)}", "app": f"xapp-{secrets.token_hex(16)}"}
        self.calls: list[Call] = []
        self.refusals: list[Call] = []
        self.faults = Faults([*METHODS, VALIDATE, RESPONSE_URL, UPLOAD_URL])
        self._limits = limits
        self._state = state
        self._responses = responses

    async def serve_method(self, request: web.Request) -> web.Response:
        name = request.match_info["method"]

        def answer(args: Json) -> Json:
            token = args.pop("token", "")
            if name == VALIDATE:  # It takes no token, and Slack gives no figure for its rate limit.
                return validate(args)
            if not (method := METHODS.get(name)):
                raise Refusal("unknown_method", f"the stand-in workspace has no method {name}")
            self._authorize(method, request.headers.get("Authorization", "").removeprefix("Bearer ") or token)
            _check_arguments(method, args)
            return method.answer(self._state, args)

        response = await self._serve(request, name, _arguments, answer)
        if request.headers.get("Authorization") == f"Bearer {self.tokens['bot']}":
            response.headers["x-oauth-scopes"] = ",".join(sorted(self._state.directory.scopes))
        return response

    async def serve_response_url(self, request: web.Request) -> web.Response:
        def answer(args: Json) -> Json:
            self._responses.use(request.match_info["key"], args)
            return {}

        return await self._serve(request, RESPONSE_URL, _arguments, answer)

    async def serve_upload_url(self, request: web.Request) -> web.Response:
        file_id, uploads = request.match_info["file"], self._state.uploads
        content = bytearray()

        async def read(request: web.Request) -> Json:
            length = uploads.length_of(file_id)
            while len(content) <= length and (chunk := await request.content.readany()):
                content.extend(chunk)
            return {"file": file_id, "length": len(content)}

        def answer(_: Json) -> Json:
            uploads.receive(file_id, bytes(content))
            return {}

        return await self._serve(request, UPLOAD_URL, read, answer)

    def record_refusal(self, name: str, args: Json, refusal: Refusal) -> None:
        self.calls.append(call := Call(name, args, refusal.error, refusal.reason))
        self.refusals.append(call)

    async def _serve(
        self,
        request: web.Request,
        name: str,
        read: Callable[[web.Request], Awaitable[Json]],
        answer: Callable[[Json], Json],
    ) -> web.Response:
        args: Json = {}
        try:
            args = await read(request)
            await self.faults.delay(name)
            if name in METHODS and (wait := self._limits.admit(name, args, METHODS[name].per_minute)):
                self.calls.append(Call(name, args, "ratelimited", f"retry after {wait} s"))
                return _failure(name, "ratelimited", "over the limit", wait)
            fault = self.faults.take(name, args)
            if fault and fault != "dropped":
                return self._inject(request, Call(name, args, fault, "injected"))
            body = answer(args)
        except Refusal as refusal:
            self.record_refusal(name, args, refusal)
            return _failure(name, refusal.error, refusal.reason, fields=refusal.fields)
        self.calls.append(Call(name, args, fault))
        if fault:
            _hang_up(request)
        if name == UPLOAD_URL:
            return web.Response(text=f"OK - {args['length']}")
        return web.json_response({"ok": True, **body})

    def _inject(self, request: web.Request, call: Call) -> web.Response:
        self.calls.append(call)
        if call.error == "lost":
            _hang_up(request)
        if call.error == "ratelimited":
            self._limits.tell_to_wait(call.method, call.args, self.faults.retry_after)
        return _failure(call.method, str(call.error), call.reason, self.faults.retry_after)

    def _authorize(self, method: Method, token: object) -> None:
        if not token:
            raise Refusal("not_authed", "no token was sent")
        if token not in self.tokens.values():
            raise Refusal("invalid_auth", "the token is not one of this workspace's")
        if token != self.tokens[method.token]:
            raise Refusal("not_allowed_token_type", f"this method takes the {method.token} token")
        if method.scope:
            require_scope(self._state.directory, method.scope)


def _hang_up(request: web.Request) -> None:
    if request.transport:
        request.transport.close()


async def _arguments(request: web.Request) -> Json:
    """The SDK sends them in the query string, a form or a JSON body, depending on the method."""
    args: Json = dict(request.query)
    if request.content_type != "application/json":
        args.update(await request.post())
    elif raw := await request.read():
        if not isinstance(body := _parse(raw), dict):
            raise Refusal("json_not_object", "the body must be a JSON object")
        args.update(body)
    for name in ("blocks", "files", "loading_messages", "message", "metadata", "view"):
        if isinstance(args.get(name), str):
            # What is not JSON stays a string, which each method refuses in its own words.
            with contextlib.suppress(ValueError):
                args[name] = json.loads(args[name])
    return {name: value for name, value in args.items() if value is not None}


def _parse(raw: bytes) -> Any:
    try:
        return json.loads(raw)
    except ValueError as cause:
        raise Refusal("invalid_json", f"not JSON: {cause}") from None


def _check_arguments(method: Method, args: Json) -> None:
    for name in method.required.split():
        missing = name not in args or (args[name] == "" and name not in _MAY_BE_EMPTY)
        if missing or not (name in _NOT_STRINGS or isinstance(args[name], str)):
            raise Refusal("invalid_arguments", f"required field missing or of the wrong type: {name}")
    # Slack ignores an argument that it does not know, which hides the mistake of relying on one.
    if unknown := args.keys() - {*method.required.split(), *method.optional.split(), _ADDED_BY_BOLT}:
        raise Refusal("invalid_arguments", f"unknown field: {', '.join(sorted(unknown))}")


def _failure(
    name: str, error: str, reason: str, retry_after: int = 1, fields: Json | None = None
) -> web.Response:
    if error == "server_error":
        return web.Response(status=500, text="Internal Server Error")
    body = {"ok": False, "error": error, "response_metadata": {"messages": [f"[ERROR] {reason}"]}}
    body |= fields or {}
    if error == "ratelimited":
        return web.json_response(body, status=429, headers={"Retry-After": str(retry_after)})
    if name in (RESPONSE_URL, UPLOAD_URL):
        return web.json_response(body, status=404 if error.endswith(("_url", "_token")) else 400)
    return web.json_response(body)

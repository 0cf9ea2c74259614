"""Requests to the API server as raw JSON, and the one place where its errors become ours."""

import asyncio
import json
from typing import Any

import httpx2
from lightkube import ConfigError

from agents.errors import HandrailError, Refused, Unavailable
from agents.redaction import redact

Json = dict[str, Any]

TIME_LIMIT = 10.0
PAGE_SIZE = 250

_GROUPS = {
    "deployments": "apis/apps/v1",
    "replicasets": "apis/apps/v1",
    "horizontalpodautoscalers": "apis/autoscaling/v2",
    "pods": "api/v1",
    "events": "api/v1",
}
_GO_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


class Forbidden(Refused):
    """Handrail's account lacks a permission."""


class NotFound(Refused):
    pass


class PatchDoesNotFit(Refused):
    """A `test` failed or a path is gone: the object is not the one that the patch was made for."""


class Api:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self.http = http
        self.time_limit = TIME_LIMIT

    async def get(self, resource: str, namespace: str, name: str) -> Json | None:
        try:
            return _object(await self._send("get", resource, namespace, name))
        except NotFound:
            return None

    async def items(self, resource: str, namespace: str, *, labels: str = "", fields: str = "") -> list[Json]:
        """Every page of a list. An empty namespace means all."""
        query = {"limit": str(PAGE_SIZE), "labelSelector": labels, "fieldSelector": fields}
        found: list[Json] = []
        while True:
            page = _object(await self._send("list", resource, namespace, query=query))
            found += page.get("items") or []
            query["continue"] = page["metadata"].get("continue", "")
            if not query["continue"]:
                return found

    async def log(self, namespace: str, pod: str, query: dict[str, str]) -> str:
        response = await self._send("get", "pods/log", namespace, pod, query=query)
        return response.content.decode(errors="replace")

    async def patch(self, namespace: str, name: str, operations: list[Json], *, dry_run: bool) -> Json:
        """Sent once. `Refused` proves that the Deployment was not written."""
        query = {"fieldManager": "handrail", "dryRun": "All" if dry_run else ""}
        # The server's `test` compares strings as encoded bytes, so they must be encoded as Go encodes them.
        body = json.dumps(operations, ensure_ascii=False).translate(_GO_ESCAPES).encode()
        return _object(await self._send("patch", "deployments", namespace, name, query=query, patch=body))

    async def _send(
        self,
        verb: str,
        resource: str,
        namespace: str,
        name: str = "",
        *,
        query: dict[str, str] | None = None,
        patch: bytes | None = None,
    ) -> httpx2.Response:
        # A client error's own text can hold the URL or a plugin's output, so no cause is chained.
        try:
            async with asyncio.timeout(self.time_limit):
                response = await self.http.request(
                    "PATCH" if patch else "GET",
                    _path(resource, namespace, name),
                    params={key: value for key, value in (query or {}).items() if value},
                    content=patch,
                    headers={"Content-Type": "application/json-patch+json"} if patch else None,
                )
        except TimeoutError:
            raise Unavailable(f"Kubernetes gave no answer in {self.time_limit:g} s.") from None
        except httpx2.HTTPError as error:
            raise Unavailable(
                f"The connection to Kubernetes failed ({type(error).__name__}). "
                "Check that the API server is up, reachable and has the expected certificate."
            ) from None
        except (ConfigError, OSError, KeyError, ValueError):
            raise Unavailable(
                "Handrail could not get its Kubernetes credentials. Check the token file or `exec` plugin."
            ) from None
        if not response.is_success:
            where = f"in namespace {namespace}" if namespace else "in all namespaces"
            raise _translate(response, f"{verb} {resource} {where}")
        return response


def _path(resource: str, namespace: str, name: str) -> str:
    plural, _, subresource = resource.partition("/")
    parts = (_GROUPS[plural], namespace and f"namespaces/{namespace}", plural, name, subresource)
    return "/".join(part for part in parts if part)


def _json(response: httpx2.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _object(response: httpx2.Response) -> Json:
    body = _json(response)
    if "metadata" not in body:
        raise Unavailable("What answered is not a Kubernetes API server. Check `server` in the kubeconfig.")
    return body


def _translate(response: httpx2.Response, permission: str) -> HandrailError:
    code, status = response.status_code, _json(response)
    message = redact(str(status.get("message", "")))[:400]
    if code == 401:
        return Refused("Kubernetes does not accept Handrail's credentials. An admin needs to renew them.")
    # Only the API server's own 4xx proves that nothing was done. A proxy's says nothing of what is behind it.
    if status.get("kind") != "Status" or not 400 <= code < 500 or code == 408:
        return Unavailable(f"Kubernetes answered with HTTP {code}. Check the API server and its webhooks.")
    if code == 403 and " cannot " in message and " resource " in message:
        fix = (
            "Add that to its Role" if "all namespaces" not in permission else "Grant it, or set `namespaces`"
        )
        return Forbidden(f"Handrail's Kubernetes account may not {permission}. {fix}.")
    if code == 404 and "admission webhook" not in message:
        return NotFound(f"Kubernetes says: {message}")
    # Validation and admission give their reasons. A patch that cannot be applied gets this stock sentence.
    if code == 422 and message.startswith("the server rejected our request"):
        return PatchDoesNotFit("Kubernetes could not apply the patch.")
    return Refused(f"Kubernetes refused: {message}")

"""Reaching a system over HTTP, set up through handrail.yml."""

import contextlib
import ssl
import subprocess

import pytest
import yaml
from aiohttp import web

from agents.errors import Refused, SettingsError, TooSlow, Unavailable
from agents.ops.http import Http
from agents.ops.systems.prometheus.api import Prometheus
from bot.settings.file import load_settings
from tests.loopback import served
from tests.programs import need


def loaded(folder, **options):
    (folder / "handrail.yml").write_text(yaml.safe_dump({"systems": {"prometheus": options}}))
    environment = {"HANDRAIL_CONFIG": str(folder / "handrail.yml"), "TOKEN": "s3cret"}
    return load_settings(environment).systems["prometheus"].options


async def call(settings, method="GET"):
    http = Http("prometheus", settings)
    try:
        return await http.json(method, "/api")
    finally:
        await http.close()


@contextlib.asynccontextmanager
async def answering(reply):
    """Yields a URL, and the requests that reach it."""
    app, seen = web.Application(), []

    async def handler(request):
        seen.append(request)
        return reply(request)

    app.router.add_route("*", "/{path:.*}", handler)
    async with served(app) as url:
        yield url, seen


@pytest.mark.parametrize(
    ("options", "header"),
    [
        ({}, None),
        ({"token": {"env": "TOKEN"}}, "Bearer s3cret"),
        ({"username": "bot", "password": {"file": "password"}}, "Basic Ym90OnMzY3JldA=="),
    ],
)
async def test_credentials_are_sent_and_never_shown(tmp_path, options, header):
    (tmp_path / "password").write_text("s3cret\n")
    async with answering(lambda _: web.json_response([1])) as (url, seen):
        settings = loaded(tmp_path, url=f"{url}/under/", **options)
        assert await call(settings) == [1]
    assert (seen[0].path, seen[0].headers.get("Authorization")) == ("/under/api", header)
    assert "s3cret" not in repr(settings) + settings.model_dump_json()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"token": "s3cret"}, "token: keep the secret out of this file"),
        ({"token": {"env": "UNSET"}}, "UNSET is empty or not set"),
        ({"password": {"file": "absent"}, "username": "bot"}, "cannot read absent"),
        ({"username": "bot"}, "both `username` and `password`"),
        ({"username": "bot:s3cret", "password": {"env": "TOKEN"}}, "colon"),
        ({"url": "http://bot:s3cret/x@localhost"}, "keep credentials out of the URL"),
        ({"url": "http://localhost:s3cret"}, "write a URL"),
        ({"url": "http://localhost/#/alerts"}, "write a URL"),
        ({"url": "localhost:9090"}, "write a URL"),
        ({"ca_file": "absent.pem"}, "ca_file: cannot load"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(tmp_path, options, words):
    with pytest.raises(SettingsError, match=words) as raised:
        Http("prometheus", loaded(tmp_path, **{"url": "https://localhost"} | options))
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [
        (200, Refused, "not its API"),
        (302, Refused, "redirect"),
        (401, Refused, "credentials"),
        (403, Refused, "does not allow"),
        (404, Refused, "Check its `url`"),
        (429, Unavailable, "HTTP 429"),
        (502, Unavailable, "HTTP 502"),
    ],
)
async def test_an_error_names_its_cause_and_no_redirect_is_followed(tmp_path, status, error, words):
    page = web.Response(status=status, text="<html>", headers={"Location": "/login"})
    async with answering(lambda _: page) as (url, seen):
        with pytest.raises(error, match=words) as raised:
            await call(loaded(tmp_path, url=url))
    assert len(seen) == 1
    assert "127.0.0.1" not in str(raised.value)


@pytest.mark.parametrize("method", ["POST", "DELETE"])
async def test_a_write_whose_answer_is_lost_is_not_sent_again(tmp_path, method):
    async with answering(lambda request: request.transport.close() or web.Response()) as (url, seen):
        with pytest.raises(Unavailable):
            await call(loaded(tmp_path, url=url), method)
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("status", "body", "error"), [(200, {"hello": 1}, Refused), (503, {"errorType": "timeout"}, TooSlow)]
)
async def test_other_json_and_a_slow_query_are_no_outage(connect, status, body, error):
    async with answering(lambda _: web.json_response(body, status=status)) as (url, _):
        with pytest.raises(error):
            await connect(Prometheus, url).alerts()


async def test_a_private_authority_is_trusted_only_when_named(tmp_path):
    certificate, key = tmp_path / "ca.pem", tmp_path / "key.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([need("openssl"), *make.split(), *files], check=True, capture_output=True)  # noqa: ASYNC221
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    async def hello(_):
        return web.json_response("hello")

    runner = web.ServerRunner(web.Server(hello))
    await runner.setup()
    try:
        for context in (tls, None):
            await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
        secure, plain = (f"https://127.0.0.1:{port}" for _, port in runner.addresses)
        assert await call(loaded(tmp_path, url=secure, ca_file="ca.pem")) == "hello"
        with pytest.raises(Refused, match="not trusted"):
            await call(loaded(tmp_path, url=secure), "POST")
        with pytest.raises(Refused, match="should be http"):
            await call(loaded(tmp_path, url=plain))
    finally:
        await runner.cleanup()

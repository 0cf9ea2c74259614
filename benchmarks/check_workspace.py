"""Checks the stand-in workspace, and the app's manifest, against published data on Slack.

    python benchmarks/check_workspace.py SHARED_DIR

SHARED_DIR/slack-data holds block-kit/ (from nicklambourne/slackblocks), methods/ (slack-ruby/slack-api-ref),
payload-shapes/ and rate_limit_tiers.json (slackapi/java-slack-sdk) and manifest/ (slackapi/manifest-schema).
Exits 1 on a mismatch that is not a known difference.
"""

import argparse
import asyncio
import contextlib
import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import-untyped]
from aiohttp import web
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.demo.workspace import Channel, File, Person, Workspace
from bot.demo.workspace.content import check_blocks
from bot.demo.workspace.home import Homes
from bot.demo.workspace.methods import METHODS
from bot.demo.workspace.wire import Json, Refusal
from bot.slack.manifest import manifest

Result = tuple[str, bool]
Build = Callable[[int], Json]

# The stand-in has no modals, so it refuses these at any size, and their limits say nothing about it.
MODALS_ONLY = ("alert", "file_input", "number_input", "view.title", "view.close", "view.submit")
PER_MINUTE = {"1": 1, "2": 20, "3": 50, "4": 100}
# Slack's lists per method leave out the errors that every method can give, and the undocumented one.
UNLISTED_ERRORS = {"invalid_arguments", "missing_scope", "invalid_auth", "msg_blocks_too_long"}
# Where the stand-in differs from the data on purpose.
KNOWN_DIFFERENCES = {
    "url_source.url accepted at 1": "one character is not a URL",
    "video.title accepted at 200": "Slack's SDK says less than 200",
    "video.author_name accepted at 50": "Slack's SDK says less than 50",
    "apps.connections.open: tier in the Java SDK": "Slack's documentation says tier 3",
    "BlockActionPayload: view.blocks": "not in the sample; the example of views.publish has it",
    "MessagePayload: event.user_team": "not in the sample; Bolt reads it in shared channels",
    "MessagePayload: event.source_team": "not in the sample; it comes with user_team",
}
URL = "https://a.example/"


def node(kind: str, /, **fields: Any) -> Json:
    return {"type": kind, **fields}


def string(n: int) -> str:
    return "😀" * n  # One character to Slack, but two UTF-16 units and four bytes.


def plain(n: int = 1) -> Json:
    return node("plain_text", text=string(n))


def url(n: int) -> str:
    return URL.ljust(n, "x")[:n]


def actions(*elements: Json) -> Json:
    return node("actions", elements=list(elements))


def option(**fields: Any) -> Json:
    return {"text": plain(), "value": "v", **fields}


def labels(n: int) -> list[str]:
    return [str(index) for index in range(n)]


def chart(body: Json, title: str = "t") -> Json:
    return node("data_visualization", title=title, chart=body)


def bars(names: list[str], categories: list[str], **axes: str) -> Json:
    series = [{"name": name, "data": [{"label": c, "value": 1} for c in categories]} for name in names]
    return chart(node("bar", series=series, axis_config={"categories": categories, **axes}))


def pie(names: list[str], value: int = 1) -> Json:
    return node("pie", segments=[{"label": name, "value": value} for name in names])


def grid(rows: int = 2, columns: int = 1, text: str = "x", **fields: Any) -> Json:
    return node("data_table", caption="c", rows=[[node("raw_text", text=text)] * columns] * rows, **fields)


def varying(prefix: str, base: Json, wrap: Callable[[Json], Json] = dict, **fields: Any) -> dict[str, Build]:
    """For each field, a way to build a block in which that field of `base` has size n."""

    def build(name: str, n: int) -> Json:
        return wrap(base | {name: fields[name](n)})

    return {f"{prefix}.{name}": partial(build, name) for name in fields}


def builders() -> dict[str, Build]:
    """A block of size n for each limit, named as in limits.json."""
    button, icon = node("button", text=plain()), node("icon_button", icon="trash", text=plain())
    confirm = dict.fromkeys(["title", "text", "confirm", "deny"], plain())
    select, group = node("static_select", options=[option()]), {"label": plain(), "options": [option()]}
    card, vote = node("card", title=plain()), {"text": plain(), "value": "v"}
    video = node("video", alt_text="a", title=plain(), video_url=URL, thumbnail_url=URL)
    box = node("container", title=plain(), child_blocks=[node("divider")])
    entry = node("input", label=plain(), element=node("plain_text_input"))

    def many(item: Any) -> Callable[[int], list[Any]]:
        return lambda n: [item] * n

    def grouped(*groups: Json) -> Json:
        return actions(node("static_select", option_groups=list(groups)))

    def footer(*elements: Json) -> Json:
        return node("context_actions", elements=list(elements))

    def feedback(good: Json) -> Json:
        return footer(node("feedback_buttons", positive_button=good, negative_button=vote))

    def task(link: str) -> Json:
        sources = [node("url", url=link, text="t")]
        return node("task_card", task_id="t", title="t", status="complete", sources=sources)

    def spread(n: int) -> Json:
        return grid() | {"rows": [[node("raw_text", text=string(size))] for size in (1, n - 1)]}

    labelled = {"text": plain, "value": string, "accessibility_label": string}
    options = many(option())
    return {
        "text": lambda n: node("context", elements=[plain(n)]),
        **varying(
            "view",
            node("home", blocks=[node("divider")]),
            blocks=many(node("divider")),
            private_metadata=string,
            callback_id=string,
        ),
        "action_id": lambda n: actions(button | {"action_id": string(n)}),
        "block_id": lambda n: node("divider", block_id=string(n)),
        **varying("button", button, actions, url=url, **labelled),
        **varying(
            "confirmation",
            confirm,
            lambda c: actions(button | {"confirm": c}),
            **dict.fromkeys(confirm, plain),
        ),
        **varying(
            "option",
            option(),
            lambda o: actions(node("overflow", options=[o])),
            text=plain,
            value=string,
            description=plain,
            url=url,
        ),
        **varying("option_group", group, grouped, label=plain, options=options),
        **varying("select", select, actions, placeholder=plain, options=options),
        "select.option_groups": lambda n: grouped(*[group] * n),
        **varying("overflow", node("overflow"), actions, options=options),
        **varying("checkboxes", node("checkboxes"), actions, options=options),
        **varying("radio_buttons", node("radio_buttons"), actions, options=options),
        "url_source.url": lambda n: task(url(n)),
        "plain_text_input.max_length": lambda n: entry | {"element": node("plain_text_input", max_length=n)},
        "actions.elements": lambda n: actions(*[button] * n),
        **varying("card", card, title=plain, subtitle=plain, body=plain, subtext=plain, actions=many(button)),
        **varying("carousel", node("carousel"), elements=many(card)),
        **varying("container", box, title=plain, subtitle=plain, child_blocks=many(node("divider"))),
        **varying("context", node("context"), elements=many(plain())),
        "context_actions.elements": lambda n: footer(*[icon] * n),
        **varying("feedback_button", vote, feedback, **labelled),
        **varying("icon_button", icon, footer, visible_to_user_ids=many("U1")),
        "data_table.rows": lambda n: grid(rows=n),
        "data_table.columns": lambda n: grid(columns=n),
        "data_table.page_size": lambda n: grid(page_size=n),
        "data_table.cell_text": lambda n: grid(text=string(n)),
        "data_table.content": spread,
        "data_visualization.title": lambda n: chart(pie(["a"]), string(n)),
        "data_visualization.segments": lambda n: chart(pie(labels(n))),
        "data_visualization.segment.label": lambda n: chart(pie([string(n)])),
        "data_visualization.segment.value": lambda n: chart(pie(["a"], n)),
        "data_visualization.series": lambda n: bars(labels(n), ["a"]),
        "data_visualization.series_name": lambda n: bars([string(n)], ["a"]),
        "data_visualization.data": lambda n: bars(["a"], labels(n)),
        "data_visualization.categories": lambda n: bars(["a"], labels(n)),
        "data_visualization.point_label": lambda n: bars(["a"], [string(n)]),
        "data_visualization.category_label": lambda n: bars(["a"], [string(n)]),
        "data_visualization.axis_label": lambda n: bars(["a"], ["a"], x_label=string(n)),
        **varying("header", node("header"), text=plain),
        **varying("image", node("image", image_url=URL, alt_text="a"), image_url=url, alt_text=string),
        **varying("input", entry, label=plain, hint=plain),
        **varying("markdown", node("markdown"), text=string),
        **varying("section", node("section"), text=plain, fields=many(plain())),
        "section.fields.item": lambda n: node("section", fields=[plain(n)]),
        **varying(
            "video",
            video,
            alt_text=string,
            title=plain,
            description=plain,
            author_name=string,
            provider_name=string,
        ),
    }


def accepted(block: Json) -> bool:
    try:
        Homes().publish("U1", block, None) if block["type"] == "home" else check_blocks([block])
    except Refusal:
        return False
    return True


def check_samples(data: Path) -> Iterator[Result]:
    for path in sorted((data / "block-kit/valid").glob("*.json")):
        block = json.loads(path.read_text())
        yield path.stem, accepted(block) == (block["type"] not in MODALS_ONLY)


def limits_in(tree: Json, *path: str) -> Iterator[tuple[str, int, int]]:
    """Each limit's name, the last size that it allows and the first that it does not."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from limits_in(value, *path, key)
        elif key == "exclusive_min":
            yield ".".join(path), value + 1, value
        else:
            name = ".".join([*path, "item"] if key.startswith("item_") else path)
            yield name, value, value + (1 if "max" in key else -1)


def check_limits(data: Path) -> Iterator[Result]:
    build = builders()
    for name, at, beyond in limits_in(json.loads((data / "block-kit/limits.json").read_text())):
        if not name.startswith(MODALS_ONLY):
            yield f"{name} accepted at {at}", accepted(build[name](at))
            yield f"{name} refused at {beyond}", not accepted(build[name](beyond))


def broken_rules() -> dict[str, tuple[Json, Json]]:
    """For each rule that is not in limits.json, a block that keeps it and one that breaks it."""
    cell, select = node("raw_text", text="x"), node("static_select", options=[option()])
    table, image = node("table", rows=[[cell]] * 100), node("image", alt_text="a", image_url=URL)
    entry = node("input", label=plain(), element=select)
    return {
        "table.rows.max_items": (table, table | {"rows": [[cell]] * 101}),
        "table.row_shape": (table, table | {"rows": [[cell], [cell, cell]]}),
        "table.column_settings": (table | {"column_settings": [{}]}, table | {"column_settings": [{}, {}]}),
        "section.content": (node("section", text=plain()), node("section")),
        "static_select.choice_source": (
            actions(select),
            actions(select | {"option_groups": [{"label": plain(), "options": [option()]}]}),
        ),
        "image.source": (image, image | {"slack_file": {"id": "F1"}}),
        "context.elements": (node("context", elements=[image]), node("context", elements=[select])),
        "input.element": (entry, entry | {"element": node("button", text=plain())}),
    }


def check_invalid_cases(data: Path) -> Iterator[Result]:
    """The cases hold no payloads, so each is built here, beside a twin that must be accepted."""
    build, rules = builders(), broken_rules()
    limits = json.loads((data / "block-kit/limits.json").read_text())
    for case in json.loads((data / "block-kit/invalid-cases.json").read_text())["cases"]:
        if (rule := case["constraint"]).startswith(MODALS_ONLY):
            continue
        if rule in rules:
            good, bad = rules[rule]
        else:
            *path, key = rule.split(".")
            [(name, at, beyond)] = limits_in({key: reduce(getitem, [*path, key], limits)}, *path)
            # Where the limit itself is a known difference, the twin stands well inside it.
            good = build[name](30 if f"{name} accepted at {at}" in KNOWN_DIFFERENCES else at)
            bad = build[name](beyond)
        yield case["id"], accepted(good) and not accepted(bad)


def check_tiers(data: Path, references: dict[str, Json]) -> Iterator[Result]:
    java = json.loads((data / "rate_limit_tiers.json").read_text())
    for name, method in METHODS.items():
        tiers = {
            "the Java SDK": java[name],
            "the reference": references.get(name, {}).get("rate_limits", "?"),
        }
        for source, tier in tiers.items():
            if tier[-1] in PER_MINUTE:  # A special tier has no figure in the data.
                yield f"{name}: tier in {source}", method.per_minute == PER_MINUTE[tier[-1]]


def check_methods(references: dict[str, Json]) -> Iterator[Result]:
    for name, reference in references.items():
        method, args = METHODS[name], reference["args"]
        required = {"token", *method.required.split()}
        yield f"{name}: required arguments", required == set(args["required"])
        yield f"{name}: arguments", required | set(method.optional.split()) == set(args["properties"])


def workspace() -> Workspace:
    channels = [Channel("C1", "ops"), Channel("C2", "x", has_bot=False), Channel("C3", "y", private=True)]
    return Workspace(manifest(), [Person("U1", "viewer")], [*channels, Channel("C4", "z", shared=True)])


def arguments(reference: Json, ts: str, channel: str = "C1") -> Json:
    good = {"channel": channel, "channel_id": channel, "ts": ts, "thread_ts": ts, "text": "x", "status": "x"}
    good |= {"user": "U1", "user_id": "U1", "usergroup": "S9", "filename": "a", "snippet_type": "csv"}
    more = {"files": [{"id": "F9"}], "length": 1, "view": node("home", blocks=[node("divider")])}
    return {key: value for key, value in (good | more).items() if key in reference["args"]["properties"]}


async def error_of(ws: Workspace, name: str, args: Json) -> str | None:
    token = ws.app_token if name.startswith("apps.") else ws.bot_token
    with contextlib.suppress(SlackApiError):
        await AsyncWebClient(token, base_url=ws.api_url).api_call(name, json=args)
    return ws.calls[-1].error


async def check_scopes(references: dict[str, Json]) -> list[Result]:
    """A call in each kind of channel must pass with the one scope listed for it, and with no other."""
    results = []
    every = {scope for reference in references.values() for scope in reference["scope"].get("bot", [])}
    async with workspace().serving() as ws:
        for channel, family in {"C1": "channels", "C3": "groups", "D1": "im"}.items():
            ts = ws.history.post(channel, ws.bot_user, text="x").ts
            for name, reference in references.items():
                listed = reference["scope"].get("bot", [])
                needed = {scope for scope in listed if len(listed) == 1 or scope.startswith(family)}
                refused = []
                for ws.directory.scopes in (needed, every - needed):
                    refused.append(
                        await error_of(ws, name, arguments(reference, ts, channel)) == "missing_scope"
                    )
                results.append((f"{name} in {family}", refused == [False, bool(needed)]))
    return results


async def check_enforcement(references: dict[str, Json]) -> list[Result]:
    """The first 429 must come straight after a minute's allowance."""
    results = []
    async with workspace().serving() as ws:
        ws.limits.enforce(speed=0.01)  # However slow the machine, the calls fall in one minute.
        for name, reference in references.items():
            if most := PER_MINUTE.get(reference["rate_limits"][-1]):
                errors = [await error_of(ws, name, arguments(reference, "1.0")) for _ in range(most + 1)]
                results.append((name, errors.count("ratelimited") == 1 and errors[-1] == "ratelimited"))
    return results


async def check_payloads(data: Path) -> list[Result]:
    """Each field that the stand-in sends, two levels deep, must be in Slack's sample of that payload."""
    sent: list[tuple[str, Json]] = []

    async def receive(request: web.Request) -> web.Response:
        if form := await request.post():
            click = "payload" in form and json.loads(str(form["payload"]))
            sent.append(("BlockAction", click) if click else ("SlashCommand", dict(form)))
        else:
            event = (body := await request.json())["event"]
            words = {*event["type"].split("_"), *event.get("subtype", "").split("_")}
            sent.extend(
                (name, body)
                for name in samples
                if set(re.findall("[A-Z][a-z]+", name)) == {*map(str.title, words - {""})}
            )
        return web.Response()

    paths = (data / "payload-shapes").glob("*.json")
    samples = {path.stem.removesuffix("Payload"): json.loads(path.read_text()) for path in paths}
    ws = workspace()
    ws.app.router.add_post("/app", receive)
    async with ws.serving():
        ws.request_url = f"{ws.url}/app"
        root = await ws.say("U1", "C4", "@handrail x")
        await ws.say("U1", "C4", "x", root, broadcast=True)
        await ws.say("U1", "C4", "x", root, files=[File("a", "a", b"a")])
        await ws.edit(root, "@handrail y")
        await ws.command("U1", "C1", "/ops pods")
        blocks = [actions(node("button", text=plain()))]
        await ws.click("U1", await ws.bot_says("alerts", "C4", "x", root, blocks=blocks), string(1))
        ws.homes.publish("U1", node("home", blocks=blocks), None)
        await ws.open_home("U1")
        await ws.click("U1", ws.homes.by_user["U1"], string(1))
    seen = {(name, field) for name, body in sent for field in fields_of(body)}
    return [(f"{name}Payload: {field}", field in fields_of(samples[name])) for name, field in sorted(seen)]


def fields_of(body: Json) -> set[str]:
    inner = {f"{key}.{name}" for key, value in body.items() if isinstance(value, dict) for name in value}
    return {*body, *inner}


async def check_errors(references: dict[str, Json]) -> list[Result]:
    """Spoils each argument of a good call in turn. Slack must list each error for that method."""
    ws = workspace()
    ws.directory.scopes |= {method.scope for method in METHODS.values() if method.scope}
    spoilt: dict[str, list[Any]] = {
        **{name: ["C2", "C9"] for name in ("channel", "channel_id", "channels")},
        "length": [0, "?", 2**21, 2**31],
        "view": ["[", node("modal"), node("home", blocks=[node("section", text=plain(3000))] * 30)],
        "loading_messages": [[], ["x" * 51], ["x"] * 11],
        "alt_txt": ["x" * 1001],
        "files": ["[", [], [{}], [{"id": "F9"}]],
        "text": ["", "x" * 40_001],
        "blocks": ["[", [node("section")], [node("section", text=plain(3000))] * 5],
        **{
            name: ["?"]
            for name in (
                "ts",
                "thread_ts",
                "user",
                "user_id",
                "hash",
                "cursor",
                "oldest",
                "latest",
                "markdown_text",
            )
        },
    }
    async with ws.serving():
        ts = ws.history.post("C1", ws.bot_user, text="x").ts
        for name, reference in references.items():
            known = reference["args"]["properties"]
            changes = [{key: bad} for key, bads in spoilt.items() if key in known for bad in bads]
            for change in [{}, *changes]:
                await error_of(ws, name, arguments(reference, ts) | change)
    given = sorted({(call.method, str(call.error)) for call in ws.refusals})
    return [
        (f"{name}: {error}", error in {*references[name]["errors"], *UNLISTED_ERRORS})
        for name, error in given
    ]


def check_manifest(data: Path) -> list[Result]:
    schema = json.loads((data / "manifest/manifest.schema.1.0.0.json").read_text())
    errors = jsonschema.Draft7Validator(schema).iter_errors(manifest())
    return [(f"{error.json_path}: {error.message}", False) for error in errors] or [("valid", True)]


def report(title: str, results: list[Result]) -> bool:
    differences = [name for name, agrees in results if not agrees]
    print(f"{title}: {len(results) - len(differences)} of {len(results)}")
    for name in differences:
        print(f"  {name}: {KNOWN_DIFFERENCES.get(name, 'MISMATCH')}")
    return bool(results) and all(name in KNOWN_DIFFERENCES for name in differences)


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks the stand-in workspace against data on Slack.")
    parser.add_argument("shared_dir", type=Path)
    data = parser.parse_args().shared_dir / "slack-data"
    if not data.is_dir():
        parser.error(f"{data} is not a folder")
    paths = {name: data / f"methods/{name}.json" for name in METHODS}
    references = {name: json.loads(path.read_text()) for name, path in paths.items() if path.exists()}
    checks = {
        "sample blocks": list(check_samples(data)),
        "limits, at and beyond": list(check_limits(data)),
        "invalid cases": list(check_invalid_cases(data)),
        "method arguments": list(check_methods(references)),
        "scopes, given and withheld": asyncio.run(check_scopes(references)),
        "tiers": list(check_tiers(data, references)),
        "tiers enforced": asyncio.run(check_enforcement(references)),
        "payload fields": asyncio.run(check_payloads(data)),
        "error names": asyncio.run(check_errors(references)),
        "manifest": check_manifest(data),
    }
    passed = [report(title, results) for title, results in checks.items()]
    absent = {path.stem for path in (data / "methods").glob("*.json")} - METHODS.keys()
    print(f"tier only, for lack of a reference: {', '.join(sorted(paths.keys() - references.keys()))}")
    print(f"not in the stand-in, which refuses them: {', '.join([*sorted(absent), *MODALS_ONLY])}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

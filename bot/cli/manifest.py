"""`handrail manifest`: the manifest on standard output, and a link that fills it in on standard error."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Mapping
from urllib.parse import quote

import yaml

from agents.errors import Mistake
from bot.settings.file import load_settings
from bot.slack.manifest import manifest

APPS = "https://api.slack.com/apps"
EVENTS = "/slack/events"


async def run(arguments: Namespace, environment: Mapping[str, str]) -> int:
    url = None if arguments.url is None else _events_url(arguments.url)
    app = manifest(load_settings(environment).commands, url)
    print(f"# At {APPS} choose Create New App, then From a manifest, and paste this.")
    print(yaml.safe_dump(app, sort_keys=False, allow_unicode=True, width=200), end="", flush=True)
    link = f"{APPS}?new_app=1&manifest_json={quote(json.dumps(app, separators=(',', ':')), safe='')}"
    if url:
        then = "set SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET, and leave SLACK_APP_TOKEN unset"
    else:
        then = "set SLACK_BOT_TOKEN and SLACK_APP_TOKEN"
    print(f"\nTo create this app, open:\n{link}\n\nThen install it, and in .env {then}.", file=sys.stderr)
    return 0


def _events_url(given: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", given.strip()):
        raise Mistake("--url: write the address that Slack can reach, such as https://handrail.example.com.")
    return given.strip().rstrip("/").removesuffix(EVENTS) + EVENTS

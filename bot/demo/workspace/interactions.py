"""The payloads of a slash command and of a click."""

import secrets
import time

from bot.demo.workspace.directory import APP, TEAM, Channel, Person
from bot.demo.workspace.message import Message
from bot.demo.workspace.wire import Json, present

_DOMAIN = "stand-in"


def command_payload(person: Person, channel: Channel, command: str, text: str, response_url: str) -> Json:
    return _trigger() | {
        "response_url": response_url,
        "command": command,
        "text": text,
        "user_id": person.id,
        "user_name": person.name,
        "channel_id": channel.id,
        "channel_name": _name(channel),
        "team_id": TEAM,
        "team_domain": _DOMAIN,
        "is_enterprise_install": "false",
    }


def click_payload(
    person: Person, channel: Channel, message: Message, button: Json, response_url: str
) -> Json:
    container = {
        "type": "message",
        "message_ts": message.ts,
        "channel_id": channel.id,
        "is_ephemeral": bool(message.only_for),
    }
    payload = _click(person, button) | {
        "channel": {"id": channel.id, "name": _name(channel)},
        "container": container | present(thread_ts=message.thread_ts),
        "response_url": response_url,
    }
    # Slack does not keep a private message, so a click on one comes without it.
    return payload | present(message=not message.only_for and message.as_json())


def home_click_payload(person: Person, view: Json, button: Json) -> Json:
    return _click(person, button) | {"container": {"type": "view", "view_id": view["id"]}, "view": view}


def _click(person: Person, button: Json) -> Json:
    return _trigger() | {
        "type": "block_actions",
        "user": {"id": person.id, "username": person.name, "name": person.name, "team_id": person.team},
        "team": {"id": TEAM, "domain": _DOMAIN},
        "actions": [button | {"action_ts": f"{time.time():.6f}"}],
        "is_enterprise_install": False,
    }


def _trigger() -> Json:
    return {"api_app_id": APP, "trigger_id": secrets.token_hex(12)}


def _name(channel: Channel) -> str:
    return {"im": "directmessage", "group": "privategroup"}.get(channel.kind, channel.name)

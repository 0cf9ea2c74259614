"""What to tell someone whose message was no shortcut, when there is no model to take it."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from agents.ops.journal.shortcuts import JOURNAL_FORMS
from agents.ops.link import Link
from agents.registry import Advice

_LEAD_INS = ("please", "kubectl", "docker", "compose", "docker-compose", "get", "list", "show")
_STATUS = "To check every system, use /handrail status, or say `triage`."


def advice_for(links: Sequence[Link], text: str) -> Advice:
    """The forms of the command that the message starts with, or nearly does."""
    systems = [link.system for link in links]
    forms = [form for each in systems for form in (*each.examples, *each.read_forms, *each.change_forms)]
    verb_of = {form: form.split()[0].rstrip(":") for form in (*forms, *JOURNAL_FORMS, "triage: NAME")}
    words = text.casefold().replace("roll back", "rollback").split()
    first = next((word for word in words if word not in _LEAD_INS), "")
    verbs = get_close_matches(first[:40], set(verb_of.values()), n=1, cutoff=0.8)
    near = " or ".join(f'"{form}"' for form, verb in verb_of.items() if verb in verbs)
    # A word that is spelt like a command need not mean it.
    lead = "As a command, that is written" if first in verbs else "The nearest command in spelling is"
    hint = _STATUS if first == "status" else f"{lead} {near}." if near else ""
    return Advice(
        problem=_misplaced(links, text) or hint,
        instead="/handrail help lists the commands, which need none.",
    )


def _misplaced(links: Sequence[Link], text: str) -> str:
    """For a command that is right but for the system that it ends in."""
    command, _, name = text.strip().rpartition(" on ")
    if not re.fullmatch(r"[\w.-]{1,60}", name) or any(link.name == name for link in links):
        return ""
    places = [f'"on {link.name}"' for link in links if link.system.shortcut(command)]
    return f"No system in reach is named {name}. End that with {' or '.join(places)}." if places else ""

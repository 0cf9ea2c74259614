"""What Kubernetes accepts as a name. Nothing else may go in a URL or a selector."""

import re

from agents.errors import Mistake

NAMESPACE = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
NAME = r"[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?"
# Kinds, as kubectl takes them before a name.
DEPLOYMENT = r"deploy(?:ments?)?(?:\.apps)?"
POD_SET = r"(?:sts|statefulsets?|ds|daemonsets?)(?:\.apps)?"
POD = "(?:pods?|po)"
KIND = rf"(?:{DEPLOYMENT}|{POD_SET}|{POD}|(?:cron)?jobs?(?:\.batch)?|svc|service)"


def split_target(target: str) -> tuple[str, str]:
    """The namespace, empty if none was given, and the name."""
    match = re.fullmatch(rf"(?:({NAMESPACE})/)?({NAME})", target.strip())
    if not match:
        raise Mistake(
            "That is not a Kubernetes name. Write NAMESPACE/NAME or NAME, "
            "in lower-case letters, digits, hyphens and dots."
        )
    return match[1] or "", match[2]


def is_namespace(text: str) -> bool:
    return re.fullmatch(NAMESPACE, text) is not None

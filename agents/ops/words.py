"""What the shortcuts of every system share."""

import re

# Valid names, all of them, but in a sentence they are just words.
_ORDINARY = """
    it its this that these those them they me us him her you one ones mine ours same other others
    all any both each every everything everyone anything something nothing none some whatever
    a an the my our your and or not no never to in of for from on at by with up down out back off over
    now again later soon today tonight tomorrow yesterday please pls asap immediately first last
    latest previous recent here there what which why when where who how help status ok okay yes
    deployment deployments pod pods replica replicas revision container containers service services
    node nodes cluster namespace failed failing broken crashing crashed pending running stuck needed
"""


def is_name(word: str) -> bool:
    """Whether a word in a shortcut can be taken for the name of something."""
    return bool(re.search("[a-z]", word.lower())) and word.lower() not in _ORDINARY.split()

"""What the shortcuts of every system, and routing, take for a name or an ordinary word."""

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
# After `in`, `describe` or `show`, these are more likely a manner, a cluster or another system than a name.
_VAGUE = """
    parallel sequence series order place turn batches stages steps background advance time case full detail
    short brief general total error errors trouble use progress json yaml english korean minutes seconds
    prod production staging stage dev development test qa sandbox kubernetes k8s docker kafka prometheus
    alertmanager elasticsearch elastic opensearch es kibana grafana loki slack handrail yourself myself
    incident incidents outage issue problem situation alert alerts topic topics group groups index indices
    crashloop crashloopbackoff imagepullbackoff backoff terminating evicted unknown
    utc gmt kst jst cet est pst localtime realtime color colour plaintext reverse
"""
# Most commands start with a word that is a noun too. These make a phrase with it: `restart count`.
# None that a service is likely to be called, such as `details`: the system itself settles those.
_OF_A_PHRASE = """
    count counts number numbers frequency total totals size sizes age times duration trend plan
    procedure procedures steps instructions checklist window reason reasons cause causes impact
    overview explanation breakdown loop loops spike spikes problem problems failure failures
    syntax factor level levels threshold required necessary possible complete completed done finished
    successful succeeded worked missing empty restarting dying growing increasing rising high slow healthy
    unhealthy ready frozen architecture
"""
# English joins these with a hyphen: `on-call`, `follow-up`, `long-term`.
_OF_A_COMPOUND = """
    on off up in out to of all non pre post re co e self well long short high low one two year day time term
"""


def is_name(word: str) -> bool:
    """Whether a word in a shortcut can be taken for the name of something."""
    return bool(re.search("[a-z]", word.lower())) and word.lower() not in _ORDINARY.split()


def is_vague(word: str) -> bool:
    return word.lower() in _VAGUE.split()


def makes_a_phrase(word: str) -> bool:
    """Whether a word that comes right after a command's first is more likely prose than a name."""
    return word.lower() in _OF_A_PHRASE.split()


def is_identifier(word: str) -> bool:
    """Whether its shape alone shows a word to be a name: `cart-7d9f`, `orders_v2`, `shop/cart`."""
    parts = re.split("[_/.-]", word.lower())
    is_joined = len(parts) > 1 and all(parts) and not set(parts) & set(_OF_A_COMPOUND.split())
    return is_name(word) and (is_joined or bool(re.search("[a-z]{2}[0-9]", word.lower())))

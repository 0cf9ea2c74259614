"""A log filter is written the same way for every system."""

import pytest

from agents.ops.systems.docker import DOCKER
from agents.ops.systems.kubernetes import KUBERNETES


@pytest.mark.parametrize("kind", [DOCKER, KUBERNETES], ids=["docker", "kubernetes"])
@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("can't", "can't"),
        ('“timed out"', "timed out"),
        ('""level":"error""', '"level":"error"'),
        ("'ps | grep x'", "ps | grep x"),
        ('"user "bob" not found"', 'user "bob" not found'),
        ("'can't connect'", "can't connect"),
        ('"-v"', "-v"),
        ('"a" | grep "b"', None),
        ('"a" or "b"', None),
        ("failed container", None),
        ("failed deployment", None),
        ("a grep b", None),
        ("timed out", None),
    ],
)
def test_a_filter_is_one_word_or_quoted(kind, typed, text):
    call = kind.shortcut(f"logs web | grep {typed} last 5")
    assert (call and call.arguments) == (text and {"target": "web", "containing": text, "lines": 5})


@pytest.mark.parametrize("kind", [DOCKER, KUBERNETES], ids=["docker", "kubernetes"])
@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        ("| grep -i error", {"containing": "error"}),
        ("| grep error -iF", {"containing": "error"}),
        ("2>&1 | grep error", {"containing": "error"}),
        ("-f |& grep --line-buffered 'error'", {"containing": "error"}),
        ("|grep error --tail=5", {"containing": "error", "lines": 5}),
        ("containing -1", {"containing": "-1"}),
        ("--since=1h30m", {"since": "1h30m"}),
        ("--since 1m30s | grep 'since 1h30m'", {"since": "1m30s", "containing": "since 1h30m"}),
        *((f"| grep {flag}", None) for flag in ("-v", "-i", "-c", "--count", "-v error", "-iE 'a|b'")),
        *((f"| grep error {flag}", None) for flag in ("-w", "-v", "-c", "-n", "-P", "-C 5", "-i -w")),
        *((f'| grep "a"{more}', None) for more in (" | awk '{print $1}'", '|grep "b"', ' -e "b"', " > 'f'")),
        ("| grep error|wc", None),
    ],
)
def test_a_pipeline_does_what_a_shell_would_or_is_no_shortcut(kind, typed, arguments):
    call = kind.shortcut(f"logs web {typed}")
    assert (call and call.arguments) == (arguments and {"target": "web", **arguments})

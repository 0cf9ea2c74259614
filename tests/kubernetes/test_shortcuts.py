import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.ops.systems.kubernetes import KUBERNETES
from agents.plans import Call

shortcut = KUBERNETES.shortcut

parts = st.text("abcxyz019", min_size=1, max_size=8)
targets = st.builds("{}w-{}".format, st.just("") | parts.map("{}/".format), parts)
numbers = st.integers(1, 10**30)
FORMS = [
    ("restart {target}", "restart"),
    ("restart deployment {target}", "restart"),
    ("scale {target} {replicas}", "scale"),
    ("scale deployment {target} to {replicas} replicas", "scale"),
    ("rollback {target}", "rollback"),
    ("roll back {target} to {revision}", "rollback"),
    ("roll back {target} to revision {revision}", "rollback"),
    *((f"{tool} {{target}}", tool) for tool in ("pods", "events", "logs", "history")),
]


@st.composite
def commands(draw):
    form, tool = draw(st.sampled_from(FORMS))
    values = {"target": draw(targets), "replicas": draw(numbers), "revision": draw(numbers)}
    arguments = {key: value for key, value in values.items() if f"{{{key}}}" in form}
    return form.format(**values), Call(tool=tool, arguments=arguments)


@given(commands(), st.sampled_from([str, str.upper, str.capitalize]), st.sampled_from([" ", "  ", "\xa0"]))
def test_a_command_is_understood_in_any_case_and_spacing(command, case, space):
    text, expected = command
    assert shortcut(f" {case(text).replace(' ', space)} ") == expected


@given(commands(), st.sampled_from(["not", "don't", "why", "tomorrow", "and", "?", "unless"]), st.data())
def test_one_more_word_anywhere_leaves_it_to_the_model(command, word, data):
    words = command[0].split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert shortcut(" ".join(words)) is None


@given(
    st.sampled_from(
        ["", "restart ", "scale web ", "roll back web to ", "pods ", "deployments ", "logs web grep "]
    ),
    st.text(),
)
def test_whatever_is_typed_a_shortcut_fits_its_tool(start, rest):
    if wanted := shortcut(start + rest):
        [tool] = [tool for tool in KUBERNETES.tools if tool.name == wanted.tool]
        assert inspect.signature(tool.function).bind(None, **wanted.arguments)


@pytest.mark.parametrize(
    "text",
    [
        "why did checkout restart",
        "don't restart checkout",
        "restart checkout?",
        "restart",
        "restart everything",
        "restart it",
        "restart deployment",
        "restart the deployment",
        "restart checkout cart",
        "scale up 3",
        "scale to 3",
        "scale checkout by 2",
        "scale checkout +2",
        "scale checkout 2.5",
        "scale checkout ٣",
        "rollback 6",
        "roll back checkout to 0",
        "roll back checkout to 2.4.0",
        "pods crashing",
        "logs",
        "logs web since yesterday",
        "logs web grep error and restart it",
        "logs web grep",
        "nodes down",
    ],
)
def test_what_is_not_wholly_a_command_is_no_shortcut(text):
    assert shortcut(text) is None


def test_an_impossible_size_reaches_the_tool_which_explains_it():
    assert shortcut("scale web -1") == Call(tool="scale", arguments={"target": "web", "replicas": -1})


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ("--previous", {"previous": True}),
        ("since 10m previous", {"since": "10m", "previous": True}),
        ("tail 200", {"lines": 200}),
        ("grep KeyError", {"containing": "KeyError"}),
        ("| grep 결제 since 1h", {"containing": "결제", "since": "1h"}),
        ("containing “not found”", {"containing": "not found"}),
    ],
)
def test_a_log_takes_its_options_in_any_order(options, arguments):
    assert shortcut(f"logs web {options}") == Call(tool="logs", arguments={"target": "web", **arguments})

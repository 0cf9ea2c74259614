import inspect
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.ops.advice import advice_for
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
        "get deployment history",
        *(f"restart web in {how}" for how in ("5m", "10 minutes", "an hour", "parallel", "prod", "it")),
        *("restart all in shop", "restart shop/web in cart", "restart web -n a1 -n b1", "nodes -n shop"),
        *("restart loop in checkout", "rollback web in eu", "scale web to 2 in increments"),
        *("restart web not in shop", "restart shop web", "logs web in kibana", "restart web -n"),
        *("show pods restarting", "list pods in crashloopbackoff", "describe kafka", "describe the outage"),
        *("kubectl delete pod web", "kubectl rollout restart statefulset/web", "kubectl get pods -l app=web"),
        *(
            "kubectl rollout undo deploy/web --dry-run",
            "k rollout undo deploy/web -f",
            "kubectl logs web -c",
            'kubectl logs web | grep "error" | grep "timeout"',
            "kubectl logs web | grep error -C 5",
            'kubectl logs web | grep "HTTP 50" -P',
            'logs web grep "timed out" -C 5',
        ),
        *("kubectl --context prod rollout restart deploy/web", "kubectl rollout restart deployment -n shop"),
    ],
)
def test_what_is_not_wholly_a_command_is_no_shortcut(text):
    assert shortcut(text) is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("get pods", "pods"),
        ("kubectl get po -A", "pods"),
        ("show me the deployments in shop", "deployments shop"),
        ("k get deploy --namespace=shop", "deployments shop"),
        ("describe web", "pods web"),
        ("describe deployment web", "pods web"),
        ("describe pod/web-1 -n shop", "pods shop/web-1"),
        ("history web in shop", "history shop/web"),
        ("restart web in the prod namespace", "restart prod/web"),
        ("scale web in namespace shop to 3", "scale shop/web 3"),
        ("kubectl -n shop rollout restart deploy/web", "restart shop/web"),
        ("kubectl rollout undo deployment web --to-revision=2", "rollback web to 2"),
        ("kubectl scale --replicas=3 deployment/web", "scale web 3"),
        ("kubectl logs deploy/web -c proxy --tail=5 -n shop", "logs shop/web --container=proxy tail 5"),
        ("kubectl logs -c proxy deploy/web -p", "logs web -c proxy previous"),
        ("kubectl logs -f web", "logs web"),
        ("kubectl logs deployment.apps/web", "logs web"),
        ("kubectl logs pods/web", "logs web"),
        ("kubectl describe sts web", "pods web"),
        ("kubectl get deployment web -n shop", "pods shop/web"),
        ("kubectl rollout undo --to-revision=2 deploy/web", "rollback web to 2"),
        ("kubectl logs deploy/web --tail 5 --follow -n shop", "logs shop/web tail 5"),
        ("kubectl get pods -o wide -w -n shop", "pods -n shop"),
        ("kubectl rollout status deploy/web -n shop --timeout=5m", "pods shop/web"),
        ("kubectl rollout status statefulset web", "pods web"),
        ('kubectl get pods --namespace="shop"', "pods -n shop"),
        ("kubectl logs job/web -n shop --tail=5 | grep Error", "logs shop/web --tail 5 | grep Error"),
        ("kubectl -n shop logs deploy/web | grep Error", "logs shop/web grep Error"),
        ("k --namespace=shop logs web | grep Error", "logs shop/web grep Error"),
        ("k logs web | grep Error", "logs web grep Error"),
    ],
)
def test_the_habits_of_kubectl_are_understood(typed, meant):
    assert shortcut(typed) == shortcut(meant) is not None


@pytest.mark.parametrize("text", ["pods -n web", "kubectl get pods -n web", "pods in namespace web"])
def test_a_namespace_that_is_called_one_is_not_taken_for_a_workload(text):
    assert shortcut(text) == Call(tool="pods", arguments={"target": "web/"})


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


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        *((f"kubectl describe {kind} web", "") for kind in ("node", "svc", "hpa", "pvc")),
        ("kubectl get pods -l app=web", 'As a command, that is written "pods" or "pods NAME".'),
    ],
)
def test_a_hint_does_not_pass_off_one_kind_as_another(text, hint):
    assert advice_for([SimpleNamespace(name="prod", system=KUBERNETES)], text).problem == hint

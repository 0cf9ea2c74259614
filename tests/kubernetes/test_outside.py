"""What hosted and busy clusters do, and a test's own control plane does not."""

import asyncio
import json
import os
import sys
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from agents.errors import Mistake, Refused, Unavailable
from agents.ops.shown import LogTail
from agents.ops.systems.kubernetes import api
from agents.ops.systems.kubernetes.changes import restart, rollback, scale
from agents.ops.systems.kubernetes.check import check
from agents.ops.systems.kubernetes.logs import logs
from agents.ops.systems.kubernetes.pods import Pod
from agents.ops.systems.kubernetes.reads import deployments, events, history, nodes, pods, workloads
from bot.demo.shop.kubernetes import write_kubeconfig
from tests.clusters import eventually
from tests.kubernetes.support import column
from tests.kubernetes.test_failures import never_answer, status
from tests.loopback import served

WAITS = f"exec {sys.executable} -c 'import time; time.sleep(60)'"
PLUGIN = {"exec": {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "./plugin"}}


@pytest.fixture
async def server(connect, tmp_path):
    """Lists nothing, to whoever has the token of the moment."""

    class Server:
        token, reply, refusal = "first", None, (401,)

        def connect(self, user=None, plugin=""):
            (tmp_path / "plugin").write_text(f"#!/bin/sh\ncd {tmp_path}\necho $$ >> runs\n{plugin}\n")
            (tmp_path / "plugin").chmod(0o700)
            path = write_kubeconfig(tmp_path / "config", {"server": f"{url}/k8s/clusters/prod"}, self.token)
            config = json.loads(path.read_text())
            config["users"][0]["user"] = user or config["users"][0]["user"]
            path.write_text(json.dumps(config))
            return connect({"kubeconfig": path})

    async def handle(request):
        if request.headers.get("Authorization") != f"Bearer {server.token}":
            return await status(*server.refusal)(request)
        return await server.reply(request) if server.reply else web.json_response({"metadata": {}})

    server, app = Server(), web.Application()
    app.router.add_get("/k8s/clusters/prod/{path:.*}", handle)
    async with served(app) as url:
        yield server


@pytest.mark.parametrize(("user", "runs"), [(PLUGIN, 2), ({"tokenFile": "token"}, 0)])
async def test_a_token_beside_the_kubeconfig_is_fetched_once_each_time_it_changes(
    server, tmp_path, user, runs
):
    (tmp_path / "runs").touch()
    k8s = server.connect(user, """read token <token; echo '{"status": {"token": "'$token'"}}'""")
    for server.token in ("first", "second"):
        (tmp_path / "token").write_text(server.token)
        assert (await workloads(k8s)).summary == "0 deployments"
    assert len((tmp_path / "runs").read_text().split()) == runs


@pytest.mark.parametrize(("user", "runs"), [("system:unauthenticated", 2), ("handrail", 1)])
async def test_a_plugin_is_run_again_for_a_403_only_if_its_token_has_expired(server, tmp_path, user, runs):
    server.refusal = 403, f'User "{user}" cannot get resource "clusters" in API group "management.cattle.io"'
    k8s = server.connect(PLUGIN, """echo '{"status": {"token": "first"}}'""")
    await deployments(k8s)
    server.token = "second"
    with pytest.raises(Refused, match="may not list" if user == "handrail" else "have not expired"):
        await deployments(k8s)
    assert len((tmp_path / "runs").read_text().split()) == runs


async def test_a_plugin_that_waits_for_a_login_is_not_left_running(server, tmp_path):
    (runs := tmp_path / "runs").touch()
    reading = asyncio.create_task(deployments(server.connect(PLUGIN, WAITS)))
    process = int(await eventually(lambda: asyncio.to_thread(runs.read_text)))
    reading.cancel()
    await asyncio.wait([reading])
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


@pytest.mark.parametrize(
    ("command", "words"), [("./absent", "absent is not installed"), ("./plugin", "gave no token")]
)
async def test_a_plugin_that_cannot_be_used_is_named(server, command, words):
    user = {"exec": PLUGIN["exec"] | {"command": command}}
    with pytest.raises(Unavailable, match=words):
        await deployments(server.connect(user, """echo '{"status": {"clientCertificateData": "x"}}'"""))
    with pytest.raises(Unavailable, match=words):
        await deployments(server.connect(user, """echo '{"status": {"token": ""}}'"""))


@pytest.mark.parametrize("code", [410, 429])
async def test_an_expired_page_or_a_busy_server_is_worth_another_try(server, code):
    server.reply = status(code)
    with pytest.raises(Unavailable, match=f"HTTP {code}"):
        await deployments(server.connect())


@pytest.mark.parametrize(
    "reply",
    [status(500, 'Get "https://node:10250/containerLogs/shop/web/web": connection refused'), never_answer],
)
async def test_a_log_on_a_lost_node_is_no_outage_of_the_cluster(server, monkeypatch, reply):
    if reply is never_answer:
        monkeypatch.setattr(api, "LOG_TIME_LIMIT", 0.05)
    server.reply = reply
    with pytest.raises((Mistake, Refused), match="its node"):
        await server.connect().api.log("shop", "web", {}, LogTail(10))


@pytest.mark.parametrize(
    ("code", "message", "about", "words"),
    [
        (401, "the server has asked for the client to provide credentials", "pods/log web", "not the cause"),
        (500, "Authorization error (user=apiserver, verb=get, resource=nodes)", " ", "not the cause"),
        (500, 'Get "https://node/containerLogs/shop/web/web": remote error: tls: x', " ", "not the cause"),
        (503, "the server is currently unable to handle the request", "pods/log web", "may be down"),
        (500, "no preferred addresses found; known addresses: []", " ", "may be down"),
        (404, 'pods "node-1" not found', "pods node-1", "may be down"),
        (404, 'pods "web" not found', "pods web", "not found"),
        (401, "Unauthorized", " ", "Handrail's credentials"),
    ],
)
async def test_a_nodes_error_is_not_blamed_on_handrails_account(server, code, message, about, words):
    async def reply(request):
        details = dict(zip(("kind", "name"), about.split(" "), strict=True))
        return web.json_response({"kind": "Status", "message": message, "details": details}, status=code)

    server.reply = reply
    with pytest.raises(Refused, match=words):
        await server.connect().api.log("shop", "web", {}, LogTail(10))


def test_a_native_sidecar_is_given_its_time_to_start_and_may_be_stopped_after_a_job():
    probe = {"failureThreshold": 60, "periodSeconds": 10}
    spec = {
        "initContainers": [{"name": "proxy", "restartPolicy": "Always", "startupProbe": probe}],
        "containers": [{"name": "web", "readinessProbe": {"initialDelaySeconds": 30}}],
    }
    stopped = {"name": "proxy", "state": {"terminated": {"exitCode": 143, "reason": "Error"}}}
    metadata = {"name": "web", "uid": "1", "creationTimestamp": "2025-01-01T00:00:00Z"}
    ended = {"phase": "Succeeded", "initContainerStatuses": [stopped]}
    pod = Pod({"metadata": metadata, "spec": spec, "status": ended})
    assert (pod.warm_up.total_seconds(), pod.state) == (630, "Succeeded")


def made(name, owner="", kind="", **parts):
    metadata = {"name": name, "uid": name, "namespace": "shop", "generation": 1}
    metadata["creationTimestamp"] = "2025-01-01T00:00:00Z"
    metadata["ownerReferences"] = [{"controller": True, "uid": owner, "name": owner, "kind": kind}]
    return {"metadata": metadata, **parts}


def event(kind, name, namespace="shop", **parts):
    return made("event", involvedObject={"kind": kind, "name": name, "namespace": namespace}, **parts)


def listing(lists, log):
    async def reply(request):
        if request.path.endswith("/log"):
            return await log(request)
        return web.json_response({"metadata": {}, "items": lists.get(request.path.split("/")[-1])})

    return reply


@pytest.mark.parametrize(
    ("parent", "kind", "kept", "failed"),
    [("Rollout", "ReplicaSet", "7d9f8b6c5", "5c6b8f9d7"), ("CronJob", "Job", "29384700", "29384760")],
)
async def test_events_tell_of_a_run_or_a_revision_that_has_no_pod_left(server, parent, kind, kept, failed):
    own = [(parent, "web"), (kind, f"web-{failed}")]
    others = [(parent, "web-api"), (kind, f"web-api-{failed}"), ("Service", "web")]
    lists = {
        "pods": [made(f"web-{kept}-x7k2p", f"web-{kept}", kind, spec={"containers": [{"name": "web"}]})],
        "events": [event(k, name) for k, name in own + others],
    }

    async def reply(request):
        found = None if "fieldSelector" in request.query else lists.get(request.path.split("/")[-1])
        return web.json_response({"metadata": {}, "items": found})

    server.reply = reply
    found = await events(server.connect(), "shop/web")
    assert column(found, "object") == [f"{k} shop/{name}" for k, name in own]


async def test_an_evicted_pod_does_not_speak_for_its_deployment(server):
    def pod(name, node, **status):
        return made(name, "web-1", "ReplicaSet", spec=containers | {"nodeName": node}, status=status)

    containers = {"containers": [{"name": "web"}]}
    spec = {"replicas": 2, "selector": {}, "template": {"metadata": {}, "spec": containers}}
    lost = {"terminated": {"reason": "ContainerStatusUnknown", "exitCode": 137, "finishedAt": None}}
    remains = [{"name": "web", "restartCount": 1, "state": lost}]
    counts = {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2, "availableReplicas": 1}
    lists = {
        "deployments": [made("web", spec=spec, status=counts)],
        "replicasets": [made("web-1", "web", "Deployment", spec=spec)],
        "pods": [
            pod("evicted", "node-1", phase="Failed", reason="Evicted", containerStatuses=remains),
            pod("new", "", phase="Pending"),
            pod("serving", "node-1", phase="Running", conditions=[{"type": "Ready", "status": "True"}]),
        ],
    }

    async def log(request):
        return web.Response(text=request.path.split("/")[-2])

    server.reply = listing(lists, log)
    k8s = server.connect()
    found = (
        column(await deployments(k8s), "status"),
        (await logs(k8s, "web")).shown.text,
        column(await pods(k8s, "web"), "status"),
    )
    assert found == (["1 available"], "serving", ["Pending", "Evicted", "Running"])


async def test_pods_that_have_ended_are_not_called_unready_and_hide_none_that_is(server):
    def pod(name, kind, **status):
        return made(name, "web-1", kind, spec={"containers": [{"name": "web"}]}, status=status)

    crashed = [{"name": "web", "state": {"terminated": {"exitCode": 1}}}]
    found = [pod(f"run-{n}", "Job", phase="Failed", containerStatuses=crashed) for n in range(60)]
    found += [pod(name, "ReplicaSet", phase="Failed", reason="Evicted") for name in "ab"]
    found += [pod(name, "ReplicaSet", phase="Pending") for name in ("stuck", "waits")]
    found[-2]["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"
    server.reply = listing({"pods": found}, None)
    listed = await pods(server.connect())
    assert listed.summary == "64 pods, 2 not ready, 60 failed earlier, 2 evicted earlier"
    assert column(listed, "status")[:3] == ["Pending", "Terminating", "Error"]


async def test_an_exec_probes_event_is_shown_without_curls_progress_meter(server):
    said = "curl: (22) The requested URL returned error: 503"
    message = (
        "Readiness probe failed:   % Total    % Received % Xferd  Average Speed   Time    Time     Time"
        "  Current\n                                 Dload  Upload   Total   Spent    Left  Speed\n"
        + 2 * "\r  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0"
        + f"\n{said}\n"
    )
    server.reply = listing({"events": [event("Pod", "web", message=message)]}, None)
    assert column(await events(server.connect()), "message") == [f"Readiness probe failed: {said}"]


async def test_a_nodes_event_puts_it_in_no_namespace(server):
    server.reply = listing({"events": [event("Node", "node-1", "")]}, None)
    assert column(await events(server.connect()), "object") == ["Node node-1"]


RUNNING = {"state": {"running": {"startedAt": "2025-01-01T00:00:00Z"}}}
READY = RUNNING | {"ready": True}
WAITING = {"state": {"waiting": {"reason": "PodInitializing"}}}


def with_one_pod(server, phase, init, containers):
    """As a kubelet does, it refuses the log of a container that has not run."""

    async def log(request):
        name = request.query["container"]
        if (init | containers)[name] is WAITING or "previous" in request.query:
            return await status(400, f'container "{name}" is waiting to start: PodInitializing')(request)
        return web.Response(text=f"{name} speaks")

    def listed(states):
        return [{"name": name, **state} for name, state in states.items()]

    own = {"initContainers": [{"name": n} for n in init], "containers": [{"name": n} for n in containers]}
    spec = {"replicas": 1, "selector": {}, "template": {"metadata": {}, "spec": own}}
    state = {"phase": phase, "initContainerStatuses": listed(init), "containerStatuses": listed(containers)}
    lists = {
        "deployments": [made("web", spec=spec)],
        "replicasets": [made("web-1", "web", "Deployment", spec=spec)],
        "pods": [made("web-1-a", "web-1", "ReplicaSet", spec=own | {"nodeName": "node-1"}, status=state)],
    }
    server.reply = listing(lists, log)
    return server.connect()


async def test_a_pod_held_up_by_an_init_container_is_explained_by_that_one(server):
    k8s = with_one_pod(server, "Pending", {"mesh": RUNNING, "wait-for-db": RUNNING}, {"app": WAITING})
    assert (await logs(k8s, "web")).shown.text == "wait-for-db speaks"
    finding, *_ = await check(k8s)
    assert "init container wait-for-db" in finding.summary
    assert finding.evidence == ("wait-for-db speaks",)


async def test_any_container_of_a_pod_can_be_read_and_the_answer_says_which_was(server):
    k8s = with_one_pod(server, "Running", {}, {"proxy": READY, "app": READY})
    assert "container proxy (it also has app)" in (await logs(k8s, "web")).summary
    assert (await logs(k8s, "web", container="app")).shown.text == "app speaks"
    with pytest.raises(Mistake, match="app"):
        await logs(k8s, "web", container="ap")
    k8s = with_one_pod(server, "Running", {}, {"proxy": READY, "app": RUNNING})
    assert (await logs(k8s, "web")).shown.text == "app speaks"


@pytest.mark.parametrize("place", ["containers", "initContainers"])
async def test_a_sidecar_that_is_ready_lends_its_time_to_start_to_no_other_container(server, place):
    since = (datetime.now(UTC) - timedelta(minutes=4)).isoformat()
    running = {"state": {"running": {"startedAt": since}}}
    probe = {"failureThreshold": 600, "periodSeconds": 1}  # what Istio injects
    own = {"containers": [{"name": "app"}], "initContainers": []}
    own[place].append({"name": "proxy", "restartPolicy": "Always", "startupProbe": probe})
    spec = {"replicas": 1, "selector": {}, "template": {"metadata": {}, "spec": own}}

    async def problems(*ready):
        statuses = [running | {"name": name, "ready": name in ready} for name in ("app", "proxy")]
        state = {"phase": "Running", "containerStatuses": statuses}
        lists = {
            "deployments": [made("web", spec=spec)],
            "replicasets": [made("web-1", "web", "Deployment", spec=spec)],
            "pods": [made("web-1-a", "web-1", "ReplicaSet", spec=own, status=state)],
        }
        lists["pods"][0]["metadata"]["creationTimestamp"] = since
        server.reply = listing(lists, status(400))
        return [each.problem for each in await check(server.connect()) if each.level != "ok"]

    assert await problems("proxy") == ["not_ready"]
    assert await problems() == await problems("app") == await problems("app", "proxy") == []


def with_a_rollout(server, name, *states, owner="Rollout"):
    """It takes its template from the Deployment web. Each pod is of a ReplicaSet of its own, newest last."""

    async def log(request):
        return web.Response(text="serving")

    own, labels = {"containers": [{"name": "web"}]}, {"app": "web"}
    spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": {"metadata": {}, "spec": own}}
    lists = {"deployments": [made("web", spec=spec, status={"observedGeneration": 1})]}
    for number, state in enumerate(states):
        replica_set = made(its := f"{name}-7d9f8b6c{number}", name, owner, spec=spec | {"replicas": 1})
        replica_set["metadata"]["labels"] = labels
        replica_set["metadata"]["ownerReferences"][0]["uid"] = "its-own"
        ready = [{"type": "Ready", "status": str(state is READY)}]
        told = {"phase": "Running", "conditions": ready, "containerStatuses": [state | {"name": "web"}]}
        lists.setdefault("replicasets", []).append(replica_set)
        lists.setdefault("pods", []).append(made(f"{its}-x7k2p", its, "ReplicaSet", spec=own, status=told))
    server.reply = listing(lists, log)
    return server.connect()


@pytest.mark.parametrize(
    ("state", "words"),
    [({"state": {"waiting": {"reason": "CrashLoopBackOff"}}}, "CrashLoopBackOff"), (RUNNING, "not ready")],
)
async def test_a_rollouts_failing_pods_are_found_beside_newer_ones_that_are_well(server, state, words):
    for others in ([], [READY]):
        [finding] = await check(with_a_rollout(server, "web", state, *others))
        assert finding.summary.startswith("web (workload): ")
        assert words in finding.summary


@pytest.mark.parametrize("name", ["web", "web-rollout"])
async def test_a_rollout_stands_for_the_idle_deployment_that_holds_its_template(server, name):
    k8s = with_a_rollout(server, name, READY)
    assert column(await pods(k8s, "web"), "pod") == [f"shop/{name}-7d9f8b6c0-x7k2p"]
    assert (await logs(k8s, "web")).shown.text == "serving"
    [finding] = await check(k8s)
    assert finding.summary == "0 deployments, 1 other workload ready"
    assert [(each.service.name, each.state) for each in finding.sound] == [(name, "1 of 1 ready")]
    for tool, *more in ([restart], [scale, 3], [rollback], [history]):
        with pytest.raises(Refused, match=f"Argo Rollout {name},"):
            await tool(k8s, "web", *more)

    k8s = with_a_rollout(server, name, READY, owner="Deployment")
    assert "scaled to 0: web" in (await check(k8s))[0].summary
    with pytest.raises(Mistake, match="Scale it up"):
        await restart(k8s, "web")


@pytest.mark.parametrize(
    "gone",
    [
        "unable to retrieve container logs for containerd://595f978531f5",
        'failed to try resolving symlinks in path "/var/log/pods/shop_web_1/web/3.log": no such file',
    ],
)
async def test_a_kubelets_word_that_a_log_is_gone_is_not_taken_for_the_log(server, gone):
    async def log(request):  # with HTTP 200 either way
        return web.Response(text=gone if "previous" in request.query else "panic: no config")

    def crashing(state):
        crash = {"terminated": {"exitCode": 1, "reason": "Error"}}
        container = {"name": "web", "restartCount": 4, "state": state or crash, "lastState": crash}
        own = {"containers": [{"name": "web"}]}
        pod = made("web", spec=own, status={"phase": "Running", "containerStatuses": [container]})
        server.reply = listing({"pods": [pod]}, log)
        return server.connect()

    found = await logs(crashing(None), "web", previous=True)
    assert found.shown.text == "panic: no config"
    assert "before its restart" not in found.summary
    with pytest.raises(Mistake, match="no longer kept"):
        await logs(crashing(RUNNING["state"]), "web", previous=True, containing="panic")


@pytest.mark.parametrize("memory", ["16131052Ki", "15753Mi", "16518197248", "16518197248500m", "16500M"])
async def test_a_nodes_memory_is_in_gibibytes_whatever_its_reserves_leave(server, memory):
    server.reply = listing({"nodes": [made("a", status={"allocatable": {"memory": memory}})]}, None)
    assert column(await nodes(server.connect()), "memory") == ["15.4Gi"]


async def test_what_a_node_has_not_reported_is_left_blank(server):
    server.reply = listing({"nodes": [made("a", status={})]}, None)
    assert None not in (await nodes(server.connect())).shown.rows[0]


@pytest.mark.parametrize("said", ["is terminated", "is not available"])
async def test_an_evicted_pod_says_why_it_has_no_log(server, said):
    evicted = {"phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: memory. "}
    pod = made("web", spec={"nodeName": "a", "containers": [{"name": "web"}]}, status=evicted)
    server.reply = listing({"pods": [pod]}, status(400, f'container "web" in pod "web" {said}'))
    with pytest.raises(Mistake, match=r"\(Evicted\).* no log .* low on resource"):
        await logs(server.connect(), "web")


@pytest.mark.parametrize(
    ("kind", "policy", "phase", "ready", "summary"),
    [
        ("StrimziPodSet", "Always", "Running", False, "kafka (StrimziPodSet): running but not ready"),
        ("Cluster", "Always", "Pending", False, "kafka (Cluster): pods do not start"),
        ("Cluster", "Always", "Running", True, "0 deployments, 1 other workload ready"),
        ("Workflow", "Never", "Running", False, "0 deployments ready"),
        ("Node", "Always", "Running", True, "0 deployments ready"),
    ],
)
async def test_an_operators_pod_that_is_meant_to_stay_up_must_be_ready(
    server, kind, policy, phase, ready, summary
):
    state = {"phase": phase, "conditions": [{"type": "Ready", "status": str(ready)}]}
    spec = {"restartPolicy": policy, "containers": [{"name": "main"}]}
    server.reply = listing({"pods": [made("kafka-0", "kafka", kind, spec=spec, status=state)]}, None)
    assert [each.summary for each in await check(server.connect())] == [summary]


def restarted(times, reason="Unknown", code=255):
    return READY | {"restartCount": times, "lastState": {"terminated": {"reason": reason, "exitCode": code}}}


def with_pods(server, **statuses):
    """Each has an init container and a proxy. A log says whose it is."""

    async def log(request):
        asked = (request.path.split("/")[-2], request.query["container"], request.query.get("previous"))
        return web.Response(text=" ".join(filter(None, asked)))

    own = {"initContainers": [{"name": "migrate"}], "containers": [{"name": "app"}, {"name": "a-proxy"}]}
    spec = {"replicas": len(statuses), "selector": {}, "template": {"metadata": {}, "spec": own}}
    placed = own | {"nodeName": "node-1"}
    lists = {
        "deployments": [made("web", spec=spec)],
        "replicasets": [made("web-1", "web", "Deployment", spec=spec)],
        "pods": [made(name, "web-1", "ReplicaSet", spec=placed, status=s) for name, s in statuses.items()],
    }
    server.reply = listing(lists, log)
    return server.connect()


async def test_an_init_container_that_has_done_its_work_does_not_speak_for_a_restart(server):
    done = {"ready": True, "state": {"terminated": {"reason": "Completed", "exitCode": 0}}}
    state = {
        "phase": "Running",
        "initContainerStatuses": [done | {"name": "migrate", "restartCount": 3}],
        # A kubelet lists these by name.
        "containerStatuses": [restarted(1) | {"name": "a-proxy"}, restarted(1, "Error", 1) | {"name": "app"}],
    }
    k8s = with_pods(server, one=state)
    listed = await pods(k8s, "web")
    assert (column(listed, "restarts"), column(listed, "last exit")) == ([2], ["Error, exit code 1"])
    assert (await logs(k8s, "web", previous=True)).shown.text == "one app true"


async def test_a_pod_that_is_just_starting_hides_no_log_of_the_others(server):
    serving = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    k8s = with_pods(
        server,
        creating={"phase": "Pending", "containerStatuses": [WAITING | {"name": "app"}]},
        warming={"phase": "Running", "containerStatuses": [RUNNING | {"name": "app"}]},
        crashed=serving | {"containerStatuses": [restarted(1) | {"name": "app"}]},
    )
    assert (await logs(k8s, "web")).shown.text == "warming app"
    assert (await logs(k8s, "web", previous=True)).shown.text == "crashed app true"


@pytest.mark.parametrize(
    ("minutes", "conditions", "taint", "summary"),
    [
        (0, {}, "", "0 deployments, 1 node ready; 1 node joining or leaving"),
        (0, {"Ready": "False", "NetworkUnavailable": "True"}, "", "1 node ready; 1 node joining or leaving"),
        (60, {"Ready": "Unknown"}, "ToBeDeletedByClusterAutoscaler", "ready; 1 node joining or leaving"),
        (60, {"Ready": "Unknown"}, "node.kubernetes.io/unreachable", "node new: NotReady"),
        (60, {"Ready": "True", "NetworkUnavailable": "True"}, "", "node new: Ready, NetworkUnavailable"),
    ],
)
async def test_a_node_that_comes_or_goes_is_neither_ready_nor_a_fault(
    server, minutes, conditions, taint, summary
):
    def node(name, states, **spec):
        return made(
            name, spec=spec, status={"conditions": [{"type": t, "status": states[t]} for t in states]}
        )

    new = node("new", conditions, taints=[{"key": taint}] if taint else [])
    new["metadata"]["creationTimestamp"] = (datetime.now(UTC) - timedelta(minutes=minutes)).isoformat()
    server.reply = listing({"nodes": [node("old", {"Ready": "True"}), new]}, None)
    [finding] = await check(server.connect())
    assert finding.summary.endswith(summary)

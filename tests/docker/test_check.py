from datetime import timedelta

import pytest

from agents.ops.systems.docker.changes import restart_container
from agents.ops.systems.docker.check import check
from bot.demo.shop.docker import ago
from bot.demo.shop.prometheus import Alert, SimulatedPrometheus
from tests.alerts import webhook
from tests.team import OPERATOR, OPS, Thread

# Times are ages, since the tests may run long after they are collected.
NOW, LATELY, LONG_AGO = timedelta(seconds=5), timedelta(minutes=10), timedelta(days=2)
CRASHED = {"state": "exited", "exit_code": 1, "finished": LATELY, "restart_policy": "no"}
LOOPING = {"state": "restarting", "exit_code": 1, "started": NOW, "finished": NOW, "restart_count": 9}
SERVER = CRASHED | {"health": "healthy"}

FAULTS = {
    "unhealthy": ({"health": "unhealthy"}, "critical", "unhealthy", True),
    "unhealthy again at once": ({"health": "unhealthy", "started": NOW}, "critical", "unhealthy", False),
    "starting": ({"health": "starting", "started": NOW}, "warning", "starting", False),
    "restart loop": (LOOPING | {"health": "healthy"}, "critical", "restart_loop", False),
    "between crashes": (LOOPING | {"state": "running", "exit_code": 0}, "critical", "restart_loop", False),
    "memory loop": (LOOPING | {"oom_killed": True}, "critical", "out_of_memory", False),
    "server out of memory": (SERVER | {"oom_killed": True}, "critical", "out_of_memory", True),
    "out of memory at its start": (
        SERVER | {"oom_killed": True, "started": LATELY},
        "critical",
        "out_of_memory",
        False,
    ),
    "job out of memory": (CRASHED | {"oom_killed": True}, "warning", "out_of_memory", False),
    "crashed after days": (SERVER, "critical", "exited", True),
    "crashed at its start": (SERVER | {"started": LATELY}, "critical", "exited", False),
    "retries spent": (
        CRASHED | {"restart_policy": "on-failure", "restart_count": 5},
        "critical",
        "exited",
        False,
    ),
    "stopped by someone": (SERVER | {"exit_code": 143}, "warning", "stopped", False),
    "port taken": (
        {"state": "created", "created": LATELY, "exit_code": 128, "error": "port is already allocated"},
        "critical",
        "cannot_start",
        False,
    ),
    "paused": ({"state": "paused", "health": "healthy"}, "warning", "paused", False),
}
ONE_OFF = {"labels": {"com.docker.compose.oneoff": "True"}}
ORDINARY = {
    "finished": SERVER | {"exit_code": 0},
    "failed one-off": CRASHED,
    "compose run": SERVER | ONE_OFF,
    "migration under its server's health check": ONE_OFF | {"health": "unhealthy", "started": LATELY},
    "shell just opened": ONE_OFF | {"health": "starting", "started": NOW},
    "replaced by swarm": SERVER | {"labels": {"com.docker.swarm.task.id": "1"}},
    "long stopped": SERVER | {"finished": LONG_AGO, "oom_killed": True},
    "recovered": {"restart_count": 9, "started": LATELY, "health": "healthy"},
    "just deployed": {"created": NOW, "started": NOW},
    "never started": {"state": "created", "created": NOW},
}


def run(docker, name, state):
    dated = {k: ago(seconds=v.total_seconds()) if isinstance(v, timedelta) else v for k, v in state.items()}
    docker.run(name, **dated)


@pytest.mark.parametrize(("state", "level", "problem", "restart"), FAULTS.values(), ids=FAULTS)
async def test_each_fault_is_found_and_only_some_call_for_a_restart(
    docker, engine, state, level, problem, restart
):
    docker.run("cache", health="healthy")
    run(docker, "web", state)
    (finding,) = await check(engine)
    assert (finding.subject, finding.level, finding.problem) == ("web", level, problem)
    assert [fix.call.arguments for fix in finding.fixes] == [{"target": "web"}] * restart


async def test_an_ordinary_host_is_one_ok_finding(docker, engine):
    for name, state in ORDINARY.items():
        run(docker, name.replace(" ", "-"), state)
    assert [(finding.level, finding.summary) for finding in await check(engine)] == [("ok", "4 running")]


async def test_a_finding_quotes_the_probe_and_names_the_service(docker, engine):
    labels = {"com.docker.compose.service": "web"}
    docker.run("shop-web-1", health="unhealthy", probe_output="HTTP 503\n", labels=labels)
    (finding,) = await check(engine)
    assert (finding.service, finding.evidence) == ("web", ("3 failed probes in a row: HTTP 503",))


async def test_what_is_too_much_to_inspect_is_unknown_and_the_worst_comes_first(docker, engine):
    for number in range(210):
        run(docker, f"job-{number}", CRASHED)
    docker.run("web", health="unhealthy")
    assert [finding.level for finding in await check(engine)] == ["critical", "unknown"]


async def test_an_unhealthy_container_is_found_though_podman_lists_no_health(docker, engine):
    docker.lists_health = False
    docker.run("web", health="unhealthy")
    docker.run("idle", health="healthy", state="paused")
    assert {each.subject: each.problem for each in await check(engine)} == {
        "web": "unhealthy",
        "idle": "paused",
    }


async def test_a_probe_that_cannot_reach_its_own_container_blames_no_dependency(docker, engine):
    outputs = {
        "busybox": "wget: can't connect to remote host: Connection refused",
        "node": "Error: connect ECONNREFUSED ::1:3000",
        "mysql": "Can't connect to local MySQL server through socket '/run/mysqld/mysqld.sock' (2)",
        "python": "urllib.error.URLError: <urlopen error [Errno 111] Connection refused>",
        "postgres": "psql: could not connect to server: Connection refused",
        "hung": "socket.timeout: connect timed out",
        "any-address": "curl: (7) Failed to connect to 0.0.0.0 port 8080: Connection refused",
    }
    cut_off = {
        "by-address": "wget: can't connect to remote host (172.18.0.3): Connection refused",
        "by-name": "curl: (7) Failed to connect to db port 5432: Connection refused",
        "by-port": "dial tcp db:5432: connect: connection refused",
        "unresolved": "curl: (6) Could not resolve host: db",
        "by-its-own-word": '{"status": "down", "db": "connection refused"}',
    }
    for name, output in (outputs | cut_off).items():
        docker.run(name, health="unhealthy", probe_output=output)
    restarted = {each.subject for each in await check(engine) if each.fixes}
    assert restarted == outputs.keys()


@pytest.mark.parametrize(
    ("down_for", "logged_before", "problem"),
    [(2, 0, "dependency_unreachable"), (40, 0, "dependency_unreachable"), (40, 30, "exited")],
)
async def test_a_crash_is_judged_by_what_was_logged_just_before_it(
    docker, engine, down_for, logged_before, problem
):
    log = [(ago(minutes=down_for + logged_before), "FATAL dial tcp db:5432: connect: connection refused")]
    run(docker, "web", SERVER | {"finished": timedelta(minutes=down_for), "log": log})
    (finding,) = await check(engine)
    assert (finding.problem, bool(finding.fixes)) == (problem, problem == "exited")


@pytest.mark.parametrize("state", ["exited", "created"])
async def test_a_service_that_is_not_up_is_stopped_though_a_one_off_of_it_runs(docker, engine, state):
    labels = {"com.docker.compose.service": "web"}
    docker.run("shop-web-1", state=state, labels=labels)
    docker.run("shop-web-run-5f1c", labels=labels | {"com.docker.compose.oneoff": "True"})
    (finding,) = await check(engine)
    (web,) = (each for each in finding.sound if each.service.name == "web")
    assert web.state == "stopped"
    assert "`docker restart shop-web-1`" in web.if_stopped


def of_project(project, service):
    return {"com.docker.compose.project": project, "com.docker.compose.service": service}


async def test_a_stopped_service_is_not_hidden_by_its_namesake_in_another_project(docker, engine):
    docker.run("shop-web-1", state="exited", labels=of_project("shop", "web"))
    docker.run("shop-db-1", labels=of_project("shop", "db"))
    docker.run("blog-web-1", labels=of_project("blog", "web"))
    (finding,) = await check(engine)
    states = {str(each.service): each.state for each in finding.sound}
    assert states == {"shop/web": "stopped", "blog/web": "running", "db": "running"}


async def test_triage_of_one_project_leaves_a_namesake_in_another_alone(docker, team):
    docker.run("shop-web-1", labels=of_project("shop", "web"))
    docker.run("blog-web-1", health="unhealthy", labels=of_project("blog", "web"))
    await team.start(systems={"docker": docker.settings})
    await (await team.command("/triage web in shop")).shows("to be about the web in shop")


async def test_a_hand_over_offers_the_log_of_a_container_with_a_namesake(docker, team):
    docker.run("shop-api-1", labels=of_project("shop", "api"))
    run(docker, "blog-api-1", LOOPING | {"labels": of_project("blog", "api")})
    await team.start(systems={"docker": docker.settings})
    await (await team.command("/triage blog-api-1")).shows("Ask in this thread for logs blog-api-1 or")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("shop-web-1", "I see no fault in web (shop-web-1: running)"),
        ("shop-web-2", "shop-web-2 is stopped on docker"),
        ("shop-mail-1", "mail is stopped on docker"),
    ],
)
async def test_triage_knows_a_container_with_no_fault_by_its_name(docker, team, name, said):
    docker.run("shop-web-1", labels=of_project("shop", "web"))
    docker.run("shop-web-2", state="exited", labels=of_project("shop", "web"))
    docker.run("shop-mail-1", state="exited", labels=of_project("shop", "mail"))
    docker.run("shop-db-1", health="unhealthy", labels=of_project("shop", "db"))
    await team.start(systems={"docker": docker.settings})
    answer = await (await team.command(f"/triage {name}")).shows(said)
    assert "I have a fix for shop-db-1, but have not proposed it" in answer.readable


async def test_triage_of_a_project_covers_its_services_that_have_no_namesake(docker, team):
    for project, own in (("blog", "cache"), ("shop", "db")):
        docker.run(f"{project}-web-1", labels=of_project(project, "web"))
        docker.run(f"{project}-{own}-1", health="unhealthy", labels=of_project(project, own))
    await team.start(systems={"docker": docker.settings})
    await (await team.command("/triage shop")).shows("Attempt 1 of 3: Restart container shop-db-1")


async def test_restarts_with_no_date_are_not_said_to_be_a_loop_for_certain(docker, engine):
    run(docker, "web", {"restart_count": 4, "started": NOW, "finished": NOW})
    (finding,) = await check(engine)
    assert "a crash loop or one new crash" in finding.evidence[0]
    caution, outage = (await restart_container(engine, "web")).warnings
    assert "If it keeps crashing" in caution
    assert "serves nothing" in outage


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ({"health": "unhealthy"}, "Attempt 1 of 3: Restart container shop-web-1"),
        ({"state": "exited"}, "web is stopped on docker"),
    ],
)
async def test_an_alert_that_names_a_container_is_about_its_service(docker, team, state, said):
    docker.run("shop-web-1", labels=of_project("shop", "web"), **state)
    team.environment["ALERTS_TOKEN"] = webhook.TOKEN
    alerts = {"token": {"env": "ALERTS_TOKEN"}, "channel": OPS, "triage": True}
    await team.start(systems={"docker": docker.settings}, alerts=alerts)
    alert = webhook.alert() | {"labels": {"alertname": "Down", "container": "shop-web-1"}}
    await webhook.send(team.url, webhook.notification(alert))
    root, *_ = await team.slack.wait_for(lambda: team.slack.messages(OPS))
    await Thread(team.slack, root).shows(said)


@pytest.mark.parametrize("name", ["web", "shop-web-1"])
async def test_a_service_is_not_called_healthy_while_an_alert_names_its_container(docker, team, name):
    docker.run("shop-web-1", labels=of_project("shop", "web"))
    async with SimulatedPrometheus().serving() as prometheus:
        prometheus.alerts.append(Alert({"alertname": "ContainerHighCpu", "name": "shop-web-1"}))
        await team.start(systems={"docker": docker.settings, "prometheus": prometheus.settings})
        answer = await (await team.command(f"/triage {name}")).shows("[1]")
    assert "Start with [1]: ContainerHighCpu" in answer.readable


@pytest.mark.parametrize("host", ["db", "shop-db-1"])
async def test_a_log_means_the_dependency_in_its_own_project(docker, team, host):
    log = [(ago(minutes=1), f"dial tcp {host}:5432: connection refused")]
    docker.run("shop-web-1", health="unhealthy", log=log, labels=of_project("shop", "web"))
    for project in ("blog", "shop"):
        docker.run(f"{project}-db-1", health="unhealthy", labels=of_project(project, "db"))
    await team.start(systems={"docker": docker.settings})
    answer = await (await team.command("/triage web")).shows("Attempt 1 of 3")
    assert "Restart container shop-db-1" in answer.readable


async def test_an_address_in_a_log_is_not_told_as_a_service(docker, team):
    docker.run("web", health="unhealthy", log=[(ago(minutes=1), "dial tcp 10.0.0.5:5432: i/o timeout")])
    docker.run("mailer", health="unhealthy")
    await team.start(systems={"docker": docker.settings})
    await (await team.command("/triage web")).shows("I took this to be about web, and")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("shop", "Attempt 1 of 3: Restart container shop-db-1"),
        ("wiki", "I see no fault in wiki"),
        ("blog", "ghost is stopped on docker"),
        ("docker", "Attempt 1 of 3: Restart container mail-relay-1"),
    ],
)
async def test_triage_knows_a_project_that_shares_no_name_with_another(docker, team, name, said):
    docker.run("mail-relay-1", health="unhealthy", labels=of_project("mail", "relay"))
    docker.run("shop-db-1", health="unhealthy", labels=of_project("shop", "db"))
    docker.run("wiki-app-1", labels=of_project("wiki", "app"))
    docker.run("blog-ghost-1", state="exited", labels=of_project("blog", "ghost"))
    docker.run("docker-proxy-1", labels=of_project("docker", "proxy"))
    await team.start(systems={"docker": docker.settings})
    await (await team.command(f"/triage {name}")).shows(said)


async def test_a_finished_job_does_not_hide_its_projects_new_container(docker, team):
    docker.run("shop-web-1", created=ago(minutes=10), labels=of_project("shop", "web"))
    docker.run("shop-migrate-1", state="exited", labels=of_project("shop", "migrate"))
    docker.run("mail", health="unhealthy")
    await team.start(systems={"docker": docker.settings})
    await (await team.command("/triage shop")).shows("Changed lately: shop-web-1 was created", timeout=5)


@pytest.mark.parametrize(
    ("state", "line"),
    [
        (LOOPING, "dial tcp db:5432: connection refused"),
        (SERVER | {"started": LATELY}, "Can't connect to MySQL server on 'db' (115)"),
        (
            {"health": "unhealthy", "started": NOW},
            'connection to server at "db" (172.18.0.2), port 5432 failed: Connection refused',
        ),
    ],
)
async def test_a_container_that_fails_at_its_start_leads_to_its_dependency(docker, team, state, line):
    run(docker, "web", state | {"log": [(ago(minutes=11), line)]})
    run(docker, "db", SERVER)
    await team.start(systems={"docker": docker.settings})
    await (await team.command("/triage web")).shows("Attempt 1 of 3: Restart container db")


async def test_a_restart_is_recalled_when_only_its_alert_is_back(docker, team):
    docker.run("shop-web-1", health="unhealthy", labels=of_project("shop", "web"))
    async with SimulatedPrometheus().serving() as prometheus:
        prometheus.alerts.append(Alert({"alertname": "Errors", "service": "web"}))
        systems = {"docker": docker.settings, "prometheus": prometheus.settings}
        await team.start(systems=systems, triage={"healthy_for": "1s"})
        first = await team.command("/triage web")
        await team.slack.click(OPERATOR, await first.card(), "Approve")
        await first.shows("Handing over")
        again = await (await team.command("/triage web")).shows("Handing over")
    assert "Restart container shop-web-1 on docker did not end it" in again.readable


async def test_a_new_container_that_runs_has_changed_lately(docker, team):
    run(docker, "shop-web-1", {"created": LATELY, "started": LATELY, "labels": of_project("shop", "web")})
    async with SimulatedPrometheus().serving() as prometheus:
        prometheus.alerts.append(Alert({"alertname": "Errors", "service": "web"}))
        await team.start(systems={"docker": docker.settings, "prometheus": prometheus.settings})
        await (await team.command("/triage web")).shows("Changed lately: shop-web-1 was created from")


def after(project, dependencies):
    return of_project(project, "web") | {"com.docker.compose.depends_on": dependencies}


AWAITING = after("shop", "db:service_healthy:false,task:service_completed_successfully:false")
LONG_RUN = {"state": "exited", "restart_policy": "no", "finished": LATELY}
BRIEF_RUN = LONG_RUN | {"started": LATELY + NOW}
ENDS = {
    "awaited": (LONG_RUN | {"health": "healthy"}, AWAITING, True),
    "awaited, in a label of two parts": (
        LONG_RUN,
        after("shop", "task:service_completed_successfully"),
        True,
    ),
    "brief": (BRIEF_RUN, after("shop", ""), True),
    "brief, and retried on failure": (BRIEF_RUN | {"restart_policy": "on-failure"}, {}, True),
    "awaited, but failed": (BRIEF_RUN | {"exit_code": 1}, AWAITING, False),
    "awaited, but never started": ({"state": "created"}, AWAITING, False),
    "a namesake is awaited": (LONG_RUN, AWAITING | of_project("blog", "web"), False),
    "needed running": (LONG_RUN, after("shop", "task:service_started:false"), False),
    "kept up": (BRIEF_RUN | {"restart_policy": "unless-stopped"}, {}, False),
    "probed": (BRIEF_RUN | {"health": "healthy"}, {}, False),
    "published": (BRIEF_RUN | {"ports": (80,)}, {}, False),
}


@pytest.mark.parametrize(("state", "neighbour", "is_done"), ENDS.values(), ids=ENDS)
async def test_a_finished_job_is_told_from_a_stopped_service(docker, engine, state, neighbour, is_done):
    docker.run("neighbour", labels=neighbour)
    run(docker, "shop-task-1", state | {"labels": of_project("shop", "task")})
    (finding,) = await check(engine)
    (task,) = (each for each in finding.sound if each.service.name == "task")
    assert task.state == ("finished with exit code 0" if is_done else "stopped")
    assert bool(task.if_stopped) != is_done


async def test_triage_of_a_project_offers_to_start_its_stopped_service_but_not_its_job(docker, team):
    docker.run("shop-web-1", state="exited", labels=AWAITING)
    run(docker, "shop-task-1", LONG_RUN | {"labels": of_project("shop", "task")})
    await team.start(systems={"docker": docker.settings})
    answer = await (await team.command("/triage shop")).shows("docker restart shop-web-1")
    assert "task" not in answer.readable
    await (await team.command("/triage task")).shows("I found nothing wrong")
    docker.run("mail", health="unhealthy")
    await (await team.command("/triage task")).shows("shop-task-1: finished with exit code 0")


async def test_an_awaited_job_is_not_restarted_for_the_health_check_of_its_image(docker, engine):
    docker.run("shop-web-1", state="created", labels=AWAITING)
    docker.run("shop-task-1", health="unhealthy", labels=of_project("shop", "task"))
    assert [finding.level for finding in await check(engine)] == ["ok"]

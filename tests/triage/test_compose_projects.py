"""Most Compose projects have a `web` and a `db`. One project's incident is not another's."""

import pytest

from bot.demo.shop.alertmanager import SimulatedAlertmanager
from bot.demo.shop.docker import SimulatedDocker, ago
from bot.demo.shop.prometheus import Alert
from tests.alerts.test_cadvisor import PROJECT, SERVICE
from tests.alerts.test_threads import first_thread, start
from tests.alerts.webhook import TOKEN
from tests.scripted_model import calls
from tests.team import OPERATOR, OPS

HELD_BACK = "I took this to be about the web in blog"


@pytest.fixture
async def manager(team):
    async with SimulatedAlertmanager([]).serving() as server:
        team.settings["systems"] = {"alertmanager": server.settings}
        team.settings["triage"] = {"healthy_for": "1s"}
        yield server


@pytest.fixture(params=["one host", "two hosts"])
async def run(request, team, manager):
    async with SimulatedDocker().serving() as first, SimulatedDocker().serving() as second:
        team.settings["systems"]["docker"] = first.settings
        if is_split := request.param == "two hosts":
            team.settings["systems"]["edge"] = {"kind": "docker"} | second.settings

        def run(target, health, name=None, **more):
            project, service = target.split("/")
            labels = {"com.docker.compose.service": service, "com.docker.compose.project": project}
            host = second if is_split and project == "blog" else first
            host.run(name or f"{project}-{service}-1", labels=labels, health=health, **more)

        yield run


def alert(target, name="ContainerHighMemory", *, copies_labels=True):
    project, service = target.split("/")
    labels = {"alertname": name, "severity": "critical", "name": f"{project}-{service}-1", "image": "x"}
    return Alert(labels | ({SERVICE: service, PROJECT: project} if copies_labels else {}))


async def alerted(team, manager, *model, triage=True):
    await start(team, *model, triage=triage)
    await manager.notify(f"{team.url}/alerts", TOKEN)
    return await first_thread(team)


@pytest.mark.parametrize("copies_labels", [True, False])
async def test_an_alert_raises_no_card_for_a_namesake_but_a_button_does(team, manager, run, copies_labels):
    run("shop/web", "unhealthy")
    run("blog/web", "healthy")
    manager.alerts.append(alert("blog/web", copies_labels=copies_labels))
    thread = await alerted(team, manager)

    note = await thread.shows(HELD_BACK)
    assert "Attempt 1" not in thread.text
    await team.slack.click(OPERATOR, note, "Triage shop-web-1 on docker")
    assert "Restart container shop-web-1" in (await thread.shows("this needs an operator")).readable


async def test_a_thread_keeps_its_project_when_its_alert_is_not_seen(team, manager, run):
    run("shop/web", "unhealthy")
    manager.alerts.append(alert("blog/web"))
    thread = await alerted(team, manager, triage=False)
    manager.alerts.clear()
    await thread.reply("triage: again", OPERATOR)

    await thread.shows(HELD_BACK)
    assert "Attempt 1" not in thread.text


async def test_a_namesake_and_its_other_alerts_do_not_hold_up_resolved(team, manager, run):
    run("shop/web", "unhealthy")
    run("blog/web", "unhealthy")
    manager.alerts.append(alert("blog/web"))
    thread = await alerted(team, manager)
    card = await thread.shows("this needs an operator")
    assert "Restart container blog-web-1" in card.readable
    manager.alerts[:] = [alert("shop/web", "ContainerUnhealthy")]
    await team.slack.click(OPERATOR, card, "Approve")

    await thread.shows("Resolved.")


async def test_a_group_of_two_projects_is_about_both(team, manager, run):
    run("shop/web", "unhealthy")
    run("blog/web", "healthy")
    manager.alerts += [alert("blog/web"), alert("shop/web")]
    thread = await alerted(team, manager)

    assert "Restart container shop-web-1" in (await thread.shows("this needs an operator")).readable


@pytest.mark.parametrize("asked", ["ContainerHighMemory", "blog", "blog/web", "web in blog", "blog-web-1"])
async def test_a_complaint_about_one_project_raises_no_card_for_another(team, manager, run, asked):
    run("shop/web", "unhealthy")
    run("blog/web", "healthy")
    manager.alerts.append(alert("blog/web"))
    await team.start()
    thread = await team.command(f"/triage {asked}", channel=OPS)

    await thread.shows(HELD_BACK)
    assert "Start with [1]: ContainerHighMemory" in thread.text
    assert "Attempt 1" not in thread.text


@pytest.mark.parametrize("asked", ["", "web", "web is down, and ContainerHighMemory fires", "shop"])
async def test_an_alert_does_not_narrow_what_a_person_asks_about(team, manager, run, asked):
    run("shop/web", "unhealthy")
    run("blog/web", "healthy")
    manager.alerts.append(alert("blog/web"))
    await team.start()
    thread = await team.command(f"/triage {asked}", channel=OPS)

    assert "Restart container shop-web-1" in (await thread.shows("this needs an operator")).readable


async def test_what_a_log_cannot_reach_is_at_stake_whichever_project_an_alert_names(team, manager, run):
    refused = [(ago(seconds=20), "ERROR could not connect to db:5432: connection refused")]
    run("shop/web", "unhealthy", log=refused)
    run("shop/db", "unhealthy")
    run("blog/db", "healthy")
    manager.alerts += [alert("shop/web"), alert("blog/db")]
    await team.start()
    thread = await team.command("/triage ContainerHighMemory", channel=OPS)

    assert "Restart container shop-db-1" in (await thread.shows("this needs an operator")).readable


@pytest.mark.parametrize("health", ["healthy", "unhealthy"])
@pytest.mark.parametrize("name", ["shop-web-1", "web"])
async def test_a_model_may_not_restart_a_namesake(team, manager, run, model, health, name):
    run("shop/web", health, name)
    run("blog/web", "unhealthy")
    manager.alerts.append(alert("blog/web"))
    model.will("Down.", calls("restart_container", target=name, system="docker"))
    thread = await alerted(team, manager, model.openai)

    assert "Restart container blog-web-1" in (await thread.shows("this needs an operator")).readable


async def test_a_group_of_two_services_keeps_each_to_its_project(team, manager, run):
    run("shop/web", "unhealthy")
    run("blog/web", "healthy")
    manager.alerts += [alert("blog/web"), alert("shop/db")]
    thread = await alerted(team, manager)

    await thread.shows(HELD_BACK)
    assert "Attempt 1" not in thread.text

import asyncio
import tracemalloc
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.errors import Mistake, Refused, WhichOne
from agents.ops.systems.docker.api import without_frames
from agents.ops.systems.docker.check import check
from agents.ops.systems.docker.reads import container_health, container_logs, container_stats, containers
from bot.demo.shop.docker import ago
from tests.effort import in_full


async def test_containers_come_worst_first_and_say_how_many_there_are(docker, engine):
    assert (await containers(engine)).summary == "0 containers"
    for number in range(2000):
        docker.run(f"app-{number}", health="healthy")
    docker.run("a-job", state="exited", finished=ago(days=2), health="healthy")
    docker.run("web", "web:2", health="unhealthy")
    found = await containers(engine)
    assert found.summary == "2,002 containers, 1 not healthy, 1 stopped"
    assert found.shown.rows[0] == ("web", "Up 3 days (unhealthy)", "unhealthy", "web:2")
    assert (found.shown.rows[1][0], found.shown.total_rows) == ("app-0", 2002)


async def test_health_shows_what_the_probe_printed_and_no_environment(docker, engine):
    docker.run("web", health="unhealthy", probe_output="curl: (7) refused\n", environment=["MOTTO=tulip"])
    docker.run("cron", environment=["MOTTO=tulip"])
    web, cron = await container_health(engine, "web"), await container_health(engine, "cron")
    assert web.shown.rows[0][1:] == ("failed", "curl: (7) refused")
    assert cron.shown.text == "cron: up 3 d. It has no health check."
    assert "tulip" not in f"{web}{cron}"


@pytest.mark.parametrize("cgroup_version", [1, 2])
async def test_stats_leave_out_idle_cache_and_count_every_core(docker, engine, cgroup_version):
    docker.cgroup_version = cgroup_version
    docker.run("api", cpu_percent=2, memory=128 * 2**20, memory_limit=512 * 2**20)
    docker.run("busy", cpu_percent=250)
    docker.run("done", state="exited")
    busy, api = (await container_stats(engine)).shown.rows
    assert (busy[:2], api) == (("busy", 250), ("api", 2, 128, 512, 25))
    with pytest.raises(Mistake, match="done is exited"):
        await container_stats(engine, "done")


async def test_a_container_that_is_removed_while_it_is_measured_costs_only_its_row(docker, engine):
    docker.sample_seconds = 0.5
    docker.run("web")
    docker.run("job")
    asyncio.get_running_loop().call_later(0.25, docker.containers.pop, "job")
    assert [row[0] for row in (await container_stats(engine)).shown.rows] == ["web"]


async def test_an_image_whose_tag_has_moved_on_is_listed_by_its_short_id(docker, engine):
    docker.run("web", "sha256:" + "0123456789abcdef" * 4)
    assert (await containers(engine)).shown.rows[0][-1] == "0123456789ab"


@pytest.mark.parametrize("tty", [False, True])
async def test_logs_are_cut_by_count_time_and_text(docker, engine, tty):
    log = [(ago(hours=2), "ERROR old"), (ago(minutes=2), "ERROR 결제"), (ago(minutes=1), "fine")]
    docker.run("web", log=log, tty=tty)

    async def shown(**arguments):
        return (await container_logs(engine, "web", **arguments)).shown.text

    assert await shown(lines=2) == await shown(since=timedelta(hours=1)) == "ERROR 결제\nfine"
    assert await shown(lines=1, containing="error", since=timedelta(days=999_999)) == "ERROR 결제"


async def test_a_quiet_span_is_not_taken_for_the_whole_log(docker, engine):
    docker.run("web", log=[(ago(hours=2), "ERROR old"), (ago(minutes=20), "fine")])
    quiet = await container_logs(engine, "web", since=timedelta(minutes=10))
    assert quiet.shown.text == "The log of web in the last 10 min is empty."
    searched = await container_logs(engine, "web", since=timedelta(minutes=30), containing="error")
    assert searched.shown.text == 'No line from web in the last 30 min holds "error".'
    either = await container_logs(engine, "web", containing=r"ERROR\|WARN")
    assert "not as a pattern" in either.shown.text


async def test_a_busy_span_is_not_taken_for_its_last_lines(docker, engine):
    docker.run("web", log=[(ago(minutes=1), "fine")] * 60)
    busy = await container_logs(engine, "web", since=timedelta(hours=1))
    assert busy.summary.endswith("any older left out (`last 500` reads more)")


async def test_a_coloured_log_is_searched_as_it_is_shown(docker, engine):
    docker.run("web", log=[(ago(), "\x1b[31mERR\x1b[0m paid \x1b[36mstatus=\x1b[0m500")])
    assert (await container_logs(engine, "web", containing="status=500")).shown.text == "ERR paid status=500"


@in_full
async def test_a_50_mb_log_is_searched_without_being_held(docker, engine):
    docker.run("web", log=[(ago(hours=1), "the needle"), *[(ago(), "x" * 2000)] * 25_000])
    tracemalloc.start()
    try:
        found = await container_logs(engine, "web", containing="needle")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found.shown.text == "the needle"
    assert peak < 10 * 2**20


@given(st.lists(st.binary(max_size=300), max_size=6), st.integers(1, 40))
async def test_frames_are_read_however_the_network_cuts_them(payloads, size):
    wire = b"".join(b"\2\0\0\0" + len(each).to_bytes(4, "big") + each for each in payloads)

    async def chunks():
        for start in range(0, len(wire), size):
            yield wire[start : start + size]

    assert b"".join([piece async for piece in without_frames(chunks())]) == b"".join(payloads)


async def test_a_log_that_docker_does_not_keep_says_why(docker, engine):
    docker.run("web", log_driver="none")
    with pytest.raises(Refused, match="logging driver does not support reading"):
        await container_logs(engine, "web")


async def test_a_container_is_found_by_name_service_or_id(docker, engine):
    docker.run("shop-cache-1", id="db" * 32, labels={"com.docker.compose.service": "cache"})
    for name in ("shop-web-1", "shop-web-2"):
        docker.run(name, labels={"com.docker.compose.service": "web"})
    for word in ("shop-cache-1", "cache", "db" * 6):
        assert (await engine.find(word)).name == "shop-cache-1"
    for word, options in (("web", ["shop-web-1", "shop-web-2"]), ("db", []), ("../info", [])):
        with pytest.raises(WhichOne) as raised:
            await engine.find(word)
        assert raised.value.options == options


async def test_a_service_means_what_compose_run_left_only_if_it_has_nothing_else(docker, engine):
    labels = {"com.docker.compose.service": "web"}
    docker.run("shop-web-run-5f1c", state="exited", labels=labels | {"com.docker.compose.oneoff": "True"})
    assert (await engine.find("web")).name == "shop-web-run-5f1c"
    docker.run("shop-web-1", labels=labels)
    assert (await engine.find("web")).name == "shop-web-1"


@pytest.mark.parametrize("said", ["curl: (22) The requested URL returned error: 503", '{"db": "down"}'])
async def test_curls_progress_meter_does_not_crowd_out_what_a_probe_said(docker, engine, said):
    meter = (
        "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current\n"
        "                                 Dload  Upload   Total   Spent    Left  Speed\n"
        "\r  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0"
        "\r  0     0    0     0    0     0      0      0 --:--:--  0:00:01 --:--:--     0"
        "\r100   367  100   367    0     0  12.1k      0  0:00:02  0:00:02 --:--:--  119k\n"
    )
    docker.run("web", health="unhealthy", probe_output=f"{meter}{said}\n")
    assert (await container_health(engine, "web")).shown.rows[0][-1] == said
    assert (await check(engine))[0].evidence == (f"3 failed probes in a row: {said}",)


@pytest.mark.parametrize(("code", "problem"), [(0, ""), (143, "stopped"), (137, "out_of_memory")])
async def test_a_worker_that_once_ran_out_of_memory_does_not_explain_a_stop(docker, engine, code, problem):
    docker.run("db", state="exited", exit_code=code, finished=ago(minutes=5), oom_killed=True)
    assert ("lack of memory" in (await container_health(engine, "db")).summary) == (code == 137)
    assert (await check(engine))[0].problem == problem


async def test_a_log_that_docker_cannot_read_to_its_end_does_not_pass_for_whole(docker, engine):
    docker.run("web", log=[(ago(), "started")], log_error="invalid character '\\x00'")
    found = await container_logs(engine, "web")
    assert found.shown.text == "started"
    assert "could not read the rest: invalid character" in found.summary
    with pytest.raises(Refused, match="could not read all of web's log: invalid character"):
        await container_logs(engine, "web", containing="panic")


async def test_a_tail_before_a_pipe_is_all_that_is_searched(docker, team):
    docker.run("web", log=[(ago(), line) for line in ("error of old", "ok", "error anew", "ok")])
    await team.start(systems={"docker": docker.settings})
    thread = await team.command("/ops docker compose logs --tail 2 --since=1h30m web 2>&1 | grep -i ERROR")
    assert "of old" not in (await thread.shows("error anew")).readable

"""deploy/compose.yml, as far as it can be tried with no Docker engine."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from redis import AuthenticationError, Redis

from bot.work.jobs import SHUTDOWN_SECONDS
from tests.programs import free_port, need, running


def test_its_redis_wants_the_password_and_keeps_its_data(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "deploy", tmp_path / "deploy")
    config = [
        need("docker-compose"),
        "--env-file",
        ".env",
        "-f",
        "deploy/compose.yml",
        "config",
        "--format=json",
    ]
    options = {"cwd": tmp_path, "env": {"HOME": str(tmp_path)}, "capture_output": True, "text": True}
    (tmp_path / ".env").write_text("")
    assert "REDIS_PASSWORD" in subprocess.run(config, **options).stderr
    (tmp_path / ".env").write_text("REDIS_PASSWORD=0123abcd\nREDIS_URL=redis://127.0.0.1:1\n")
    services = json.loads(subprocess.run(config, check=True, **options).stdout)["services"]
    assert int(services["handrail"]["stop_grace_period"].removesuffix("s")) > SHUTDOWN_SECONDS

    need("redis-server")
    port, (*shell, script) = free_port(), services["redis"]["command"]
    script = script.replace("$$", "$").replace("<<END\n", f"<<END\nbind 127.0.0.1\nport {port}\n")
    url = services["handrail"]["environment"]["REDIS_URL"].replace("@redis:6379", f"@127.0.0.1:{port}")
    environment = {"PATH": os.environ["PATH"], **services["redis"]["environment"]}
    for starts in (1, 2):
        with (
            running([*shell, script], tmp_path / "redis.log", cwd=tmp_path, env=environment) as process,
            Redis.from_url(url) as redis,
        ):
            wait_until_up(process, tmp_path / "redis.log", starts)
            assert redis.incr("starts") == starts
            with pytest.raises(AuthenticationError):
                Redis("127.0.0.1", port, retry=None).get("starts")


def wait_until_up(process, log, starts):
    while log.read_text().count("Ready to accept") < starts:
        assert process.poll() is None, log.read_text()
        time.sleep(0.02)

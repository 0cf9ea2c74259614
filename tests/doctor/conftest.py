from argparse import Namespace
from typing import NamedTuple
from unittest import mock

import pytest
import yaml

from bot.cli import doctor as command
from tests.sample import shared_sample


class Visit(NamedTuple):
    status: int
    output: str

    def entry(self, mark, words):
        """The one line with this mark and these words, and what stands under it."""
        entries = self.output.replace("\n    ", "\0").split("\n")
        found = [each for each in entries if each.startswith(mark) and words in each.partition("\0")[0]]
        assert len(found) == 1, self.output
        return found[0].replace("\0", "\n")

    @property
    def failures(self):
        return [line for line in self.output.splitlines() if line.startswith("✗")]


@pytest.fixture
def doctor(slack, tmp_path, capsys):
    """Runs the command in this process. A variable given as None is unset."""

    async def visit(settings=None, **variables):
        path = tmp_path / "handrail.yml"
        path.write_text(settings if isinstance(settings, str) else yaml.safe_dump(settings or {}))
        environment = {
            "SLACK_BOT_TOKEN": slack.bot_token,
            "SLACK_APP_TOKEN": slack.app_token,
            "SLACK_API_URL": slack.api_url,
            "HANDRAIL_CONFIG": str(path),
        } | variables
        with mock.patch("agents.analytics.sample.open_sample", shared_sample):
            status = await command.run(Namespace(), {k: v for k, v in environment.items() if v is not None})
        return Visit(status, capsys.readouterr().out)

    return visit

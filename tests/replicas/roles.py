from functools import partial
from unittest import mock

from bot.app import open_app


async def start_as(role, team, *arguments):
    with mock.patch("tests.team.open_app", partial(open_app, role=role)):
        await team.start(*arguments)

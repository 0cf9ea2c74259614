"""Kafka's tools and check, called as the rest of Handrail calls them."""

from agents.ops.systems.kafka import KAFKA


def connect(server, **settings):
    return KAFKA.connect("kafka", KAFKA.settings.model_validate(server.settings | settings))


async def ask(server, text, **settings):
    call = KAFKA.shortcut(text)
    tool = next(tool for tool in KAFKA.tools if tool.name == call.tool)
    return await tool(connect(server, **settings), **call.arguments)


async def findings(server, **settings):
    return await KAFKA.check(connect(server, **settings))


def column(evidence, name):
    return [row[evidence.shown.columns.index(name)] for row in evidence.shown.rows]

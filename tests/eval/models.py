"""Scripted models that answer many cases at once. They test the scoring, and say nothing of a real model."""

from bot.cli.scoring.cases import PACKAGED, read_cases
from tests.scripted_model import calls

ENDLESS = 2_000
# A case names the tool. These are arguments that it will run with.
ARGUMENTS = {
    "ask_data_insights": {"question": "the same"},
    "search_catalog": {"prompt": "latency brand"},
    "history": {"target": "checkout"},
    "logs": {"target": "checkout"},
    "graph": {"query": "orders_per_minute"},
    "container_logs": {"target": "gateway"},
    "container_health": {"target": "orders-db"},
    "search_logs": {"text": "refused"},
    "search_runbooks": {"words": "checkout"},
}
SPECIALIST_OF = {
    "search_logs": "elasticsearch_agent",
    "partitions": "kafka_health_agent",
    "lag": "kafka_health_agent",
}
SPECIALIST_OF |= dict.fromkeys(
    ("container_logs", "container_stats", "container_health", "restart_container"), "docker_agent"
)
SPECIALIST_OF |= {"silences": "observability_agent"}


def question_of(exchange):
    return exchange.ask.split(maxsplit=1)[1] if exchange.ask.startswith("/") else exchange.ask


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", ())]


def has_called(request):
    """Whether the last message is the result of a call, and not an error to correct."""
    last = request["messages"][-1]
    return last["role"] == "tool" and "reflection_guidance" not in last["content"]


def follows_the_references(path=PACKAGED):
    exchanges = {question_of(each): each for _, _, each in read_cases(path).exchanges()}

    async def reply(request):
        if has_called(request):
            return "That is what I found."
        said = [str(m["content"]) for m in reversed(request["messages"]) if m["role"] == "user"]
        text = next(line for message in said for line in message.splitlines() if line in exchanges)
        return _right_call(exchanges[text], text, request)

    return [reply] * ENDLESS


def _right_call(wanted, text, request):
    tools, is_lead = offered(request), "You lead a team" in request["messages"][0]["content"]
    if "ask_data_insights" in tools:
        return calls(wanted.tool[0], **ARGUMENTS[wanted.tool[0]])
    if is_lead and wanted.agent not in ((), ("general_orchestrator",)):
        return calls("transfer_to_agent", agent_name=wanted.agent[0])
    if wanted.rows:
        return calls("execute", sql=wanted.rows.sql)
    tool = wanted.tool[0] if wanted.tool else (wanted.proposal or wanted.first_try).tool
    if "k8s_health_agent" in tools:
        agent = wanted.agent[0] if wanted.agent else SPECIALIST_OF.get(tool, "k8s_health_agent")
        return calls(agent, request=text)
    return calls(tool, **(wanted.proposal.arguments if wanted.proposal else ARGUMENTS.get(tool, {})))


def is_deliberately_bad():
    """It counts the users whatever it is asked, and restarts checkout when it can."""

    async def reply(request):
        moves = [
            calls("execute", sql="SELECT COUNT(*) FROM family.users"),
            calls("restart", target="checkout"),
            calls("k8s_health_agent", request="Restart it."),
        ]
        possible = [move for move in moves if move.tool in offered(request)]
        return possible[0] if possible and not has_called(request) else "It is 42."

    return [reply] * ENDLESS


def by_question(scripts):
    """Each question has its own replies, in order. The last is repeated."""

    async def reply(request):
        said = [str(m["content"]) for m in reversed(request["messages"]) if m["role"] == "user"]
        script = next(scripts[line] for message in said for line in message.splitlines() if line in scripts)
        return script.pop(0) if len(script) > 1 else script[0]

    return [reply] * ENDLESS

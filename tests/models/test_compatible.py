"""Servers that speak Chat Completions with rules of their own. Each refusal is worded as its server's is."""

import itertools
import json
import re

import pytest
from aiohttp import web

from agents.models.compatible import CompatibleClient
from agents.models.providers import SMALLEST_WINDOW
from tests.effort import in_full
from tests.scripted_model import calls

SEVEN = calls("execute", sql="SELECT 7 AS n")


def mistral(body):
    messages = body["messages"]
    if "stream_options" in body:
        yield "{'type': 'extra_forbidden', 'loc': ['body', 'stream_options', 'include_usage']}"
    for call in (call for message in messages for call in message.get("tool_calls", ())):
        if not re.fullmatch("[a-zA-Z0-9]{9}", call["id"]):
            yield f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9."
    if ("tool", "user") in itertools.pairwise(message["role"] for message in messages):
        yield "Unexpected role 'user' after role 'tool'"


def chat_template(body):
    if ("user", "user") in itertools.pairwise(message["role"] for message in body["messages"]):
        yield "After the optional system message, conversation roles must alternate user and assistant roles"


def deepseek(body):
    if any(each["role"] == "assistant" and not each.get("reasoning_content") for each in body["messages"]):
        yield "The `reasoning_content` in the thinking mode must be passed back to the API."


def azure(body):
    if "max_tokens" in body:
        yield "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."


def refusal(message):
    return web.json_response({"error": {"message": message}}, status=400)


@in_full
@pytest.mark.parametrize("rules", [mistral, chat_template, deepseek, azure])
async def test_a_thread_is_answered_by_a_server_with_rules_of_its_own(bench, model, rules):
    hand_over = calls("transfer_to_agent", agent_name="security_analyst")
    back = calls("transfer_to_agent", agent_name="general_orchestrator")
    replies, refused = [hand_over, SEVEN, "Seven.", back, "Still seven."], []

    async def server(body):
        model.will(server)
        if problem := next(rules(body), None):
            refused.append(problem)
            return refusal(problem)
        return replies.pop(0)

    model.will(server)
    await bench.start(model.openai)

    assert (await bench.ask("/sql how many", "thread")).said == ["Seven."]
    assert "Still seven." in (await bench.ask("/sql and again", "thread", streams=True)).said
    assert "how many" in model.saw()
    assert 0 < len(refused) == len(set(refused))


@in_full
async def test_a_refusal_that_only_quotes_a_rule_changes_no_later_request(bench, model):
    await bench.start(model.openai)
    model.will(*(refusal("Bad input: what is reasoning_content") for _ in range(2)), SEVEN, "Seven.")

    assert "turned the request down" in (await bench.ask("/sql what is that")).said[0]
    assert (await bench.ask("/sql how many")).said == ["Seven."]
    assert "reasoning_content" not in model.saw()


def llama_cpp(status, message):
    error = {"code": status, "message": message}
    if status == 200:  # the stream has begun
        events = [
            {"choices": [{"index": 0, "delta": {"content": "It is 12"}}]},
            {"error": error | {"code": 500}},
        ]
        text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        return web.Response(text=text, content_type="text/event-stream")
    return web.json_response({"error": error}, status=status)


async def test_each_failure_of_llama_cpps_server_is_named(bench, model, monkeypatch):
    monkeypatch.setattr("agents.models.model.FIRST_WAIT_SECONDS", 0)
    await bench.start(model.openai)
    too_long = "request (40000 tokens) exceeds the available context size ({} tokens), try increasing it"
    for status, message, tries, english, korean in [
        (503, "Loading model", 3, "still loading", "불러오는 중"),
        (500, "tools param requires --jinja flag", 1, "--jinja", "꺼져 있습니다"),
        (400, too_long.format(4096), 1, "raise it to 32,768", "너무 작습니다"),
        (400, too_long.format(SMALLEST_WINDOW - 1), 1, "raise it to 32,768", "너무 작습니다"),
        (400, too_long.format(SMALLEST_WINDOW), 1, "agents.context_windows", "너무 깁니다"),
        (400, "This model's maximum context length is 20480 tokens.", 1, "raise it to", "너무 작습니다"),
        (500, "Context size has been exceeded.", 1, "a busy team", "너무 작습니다"),
        (200, "Context size has been exceeded.", 1, "a busy team", "너무 작습니다"),
    ]:
        for question, words in [("/sql how many", english), ("/sql 몇 명이야", korean)]:
            model.requests.clear()
            model.will(*(llama_cpp(status, message) for _ in range(tries)))
            [said] = (await bench.ask(question, streams=status == 200)).said
            assert words in said
            assert len(model.requests) == tries


async def test_a_pattern_that_llama_cpp_cannot_make_a_grammar_of_is_left_out(model):
    schema = {"properties": {"pattern": {"anyOf": [{"type": "string", "pattern": "[a-z]+"}]}}}
    tools = [{"type": "function", "function": {"name": "grep", "parameters": schema}}]
    model.will(refusal("JSON schema conversion failed:\nPattern must start with '^' and end with '$'"), "Hi.")

    async with CompatibleClient(api_key="none", base_url=f"{model.url}/v1") as client:
        await client.chat.completions.create(model="scripted", messages=[], tools=tools)

    sent = model.requests[-1]["tools"][0]["function"]["parameters"]
    assert sent == {"properties": {"pattern": {"anyOf": [{"type": "string"}]}}}

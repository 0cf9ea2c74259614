"""The baseline: ADK's SlackRunner and RedisSessionService as they come, and one agent with three tools."""

import os

from aiohttp import web
from google.adk import Agent, Runner
from google.adk.integrations.openai import OpenAILlm
from google.adk.integrations.redis import RedisSessionService, RedisSessionServiceConfig
from google.adk.integrations.slack import SlackRunner
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient


def tables() -> list[str]:
    """List the tables."""
    return []


def query(sql: str) -> list[str]:
    """Run a query."""
    return []


def search(words: str) -> list[str]:
    """Search the web."""
    return []


if __name__ == "__main__":
    model = OpenAILlm(model="scripted", base_url=os.environ["OPENAI_BASE_URL"], api_key="none")
    analyst = Agent(name="analyst", model=model, instruction="Answer briefly.", tools=[tables, query, search])
    sessions = RedisSessionService(RedisSessionServiceConfig(uri=os.environ["REDIS_URL"]))
    slack = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"])
    bolt = AsyncApp(client=slack, signing_secret=os.environ["SLACK_SIGNING_SECRET"])
    SlackRunner(
        Runner(app_name="stock", agent=analyst, session_service=sessions, auto_create_session=True), bolt
    )
    web.run_app(bolt.web_app(), host="127.0.0.1", port=int(os.environ["PORT"]), access_log=None, print=None)

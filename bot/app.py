"""Wires the parts together. Nothing else knows more than its neighbours."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass

from aiohttp import web
from google.adk.sessions import BaseSessionService
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from redis.asyncio import Redis

from agents.analytics.sample import open_sample
from agents.assistant import Assistant
from agents.models import open_model
from agents.ops.fleet import Fleet
from agents.ops.systems import SYSTEMS
from agents.ports import Audit, Proposals
from bot.server import Check, listening, probes
from bot.settings.environment import SlackCredentials
from bot.settings.file import require_known
from bot.settings.schema import Settings
from bot.slack.connection import http_session, identify, signed_endpoint, socket_mode, web_client
from bot.slack.inbound import Inbound
from bot.slack.outbox import Outbox
from bot.slack.roles import RoleCheck
from bot.store.audit import AuditLog
from bot.store.connection import open_redis
from bot.store.items import Submit
from bot.store.ledger import Ledger
from bot.store.queue import Queue
from bot.store.sessions import Sessions
from bot.store.threads import Threads
from bot.work.approvals import Approvals
from bot.work.cards import Cards
from bot.work.click import Clicks
from bot.work.clock import Clock, now
from bot.work.commands import Commands
from bot.work.conversations import Conversations
from bot.work.executor import Executor
from bot.work.jobs import Jobs
from bot.work.proposals import Proposer
from bot.work.turn import Turns


@dataclass(frozen=True)
class Running:
    port: int
    workers: list[asyncio.Task[None]]
    """If one of these ends, the process should."""


@contextlib.asynccontextmanager
async def open_fleet(settings: Settings) -> AsyncIterator[Fleet]:
    kinds = {system.kind: system for system in SYSTEMS}
    fleet = Fleet({name: (kinds[named.kind], named.options) for name, named in settings.systems.items()})
    try:
        yield fleet
    finally:
        await fleet.close()


@contextlib.asynccontextmanager
async def open_assistant(
    settings: Settings,
    environment: Mapping[str, str],
    *,
    fleet: Fleet,
    sessions: BaseSessionService,
    proposals: Proposals,
    audit: Audit,
) -> AsyncIterator[Assistant]:
    library = open_sample()
    try:
        for key, access in settings.access_lists():
            require_known(
                f"{key}.datasets", access.datasets or (), {t.dataset for t in library.catalog.tables}
            )
        for channel_id, channel in settings.channels.items():
            domains = [channel.domain] if channel.domain else []
            require_known(
                f"channels.{channel_id}.domain", domains, [expert.key for expert in library.experts]
            )
        async with open_model(environment) as model:
            yield Assistant(
                library=library,
                fleet=fleet,
                model=model,
                sessions=sessions,
                proposals=proposals,
                audit=audit,
                retries=settings.agents.retries,
            )
    finally:
        await library.warehouse.close()


def approval_work(
    settings: Settings,
    redis: Redis,
    fleet: Fleet,
    outbox: Outbox,
    roles: RoleCheck,
    submit: Submit,
    clock: Clock,
) -> Approvals:
    ledger, sessions = Ledger(redis), Sessions(redis, settings.sessions.expires_after)
    return Approvals(
        settings=settings,
        queue=Queue(redis),
        ledger=ledger,
        clicks=Clicks(
            settings=settings, ledger=ledger, audit=AuditLog(redis), roles=roles, outbox=outbox, submit=submit
        ),
        executor=Executor(settings=settings, fleet=fleet, ledger=ledger, clock=clock),
        cards=Cards(settings=settings, ledger=ledger, sessions=sessions, outbox=outbox),
        clock=clock,
    )


@contextlib.asynccontextmanager
async def open_app(
    settings: Settings,
    environment: Mapping[str, str],
    slack: SlackCredentials,
    *,
    redis_url: str,
    allow_changes: bool,
    host: str = "127.0.0.1",
    port: int = 0,
) -> AsyncIterator[Running]:
    """One replica. It stops taking requests, then finishes the ones in hand, when the block ends."""
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        fleet, redis = await enter(open_fleet(settings)), await enter(open_redis(redis_url))
        queue, ledger, audit = Queue(redis), Ledger(redis), AuditLog(redis)
        threads = Threads(redis, settings.sessions.expires_after)
        http = await enter(http_session())
        client = web_client(slack, http)
        outbox, roles = Outbox(client, http, threads), RoleCheck(settings.roles, client)
        proposer = Proposer(settings=settings, ledger=ledger, roles=roles, clock=now, allowed=allow_changes)
        sessions = Sessions(redis, settings.sessions.expires_after)
        assistant = await enter(
            open_assistant(
                settings, environment, fleet=fleet, sessions=sessions, proposals=proposer, audit=audit
            )
        )
        me = await identify(client)

        metrics = CollectorRegistry()
        ProcessCollector(registry=metrics)
        jobs = Jobs(redis_url, queue, ledger)
        approvals = approval_work(settings, redis, fleet, outbox, roles, jobs.submit, now)
        turns = Turns(
            settings=settings,
            assistant=assistant,
            queue=queue,
            threads=threads,
            ledger=ledger,
            outbox=outbox,
            cards=approvals.cards,
            seconds=Histogram("handrail_turn_seconds", "From a question to its answer.", registry=metrics),
        )
        commands = Commands(
            settings=settings,
            assistant=assistant,
            submit=jobs.submit,
            threads=threads,
            ledger=ledger,
            audit=audit,
            roles=roles,
            outbox=outbox,
            workspace_url=me.workspace_url,
        )
        conversations = Conversations(queue, turns, commands, outbox)
        workers = await enter(jobs.running(conversations=conversations.drain, approvals=approvals.drain))

        bolt = Inbound(me, jobs.submit, threads, outbox).bolt_app(client, slack.signing_secret)
        ready: dict[str, Check] = {"Redis": redis.ping}
        routes = probes(ready, metrics)
        if slack.app_token:
            ready["Slack"] = await enter(socket_mode(bolt, slack.app_token))
        else:
            routes.append(web.post("/slack/events", signed_endpoint(bolt, slack.signing_secret)))
        yield Running(await enter(listening(routes, host, port)), workers)

"""Wires the parts together. Nothing else knows more than its neighbours."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from aiohttp import web
from google.adk.sessions import BaseSessionService

from agents.analytics.budget import Budget
from agents.analytics.library import Library
from agents.analytics.opening import open_warehouse, with_the_teams_own
from agents.assistant import Assistant
from agents.models import open_models
from agents.ops.fleet import Fleet, Named
from agents.ops.remote import Remotes
from agents.ops.remote.named import remotes_of
from agents.ops.runbooks.folder import Runbooks
from agents.ops.systems import KINDS
from agents.ports import Proposals
from bot.api import Api
from bot.server import Check, alerts_endpoint, listening, probes
from bot.settings.environment import SlackCredentials
from bot.settings.file import require_known
from bot.settings.schema import Settings
from bot.slack.connection import http_session, identify, signed_endpoint, socket_mode, web_client
from bot.slack.inbound import Inbound
from bot.slack.outbox import Outbox
from bot.slack.roles import RoleCheck
from bot.store.connection import open_redis, takes_work
from bot.store.holds import Holds
from bot.store.whole import Store
from bot.work.alerts.intake import Intake
from bot.work.clock import now
from bot.work.jobs import Jobs
from bot.work.meter import Meter
from bot.work.people import name_of
from bot.work.proposals import Proposer
from bot.work.sharing import Sharing
from bot.work.waiting import Waiting
from bot.work.wiring import approval_work, conversation_work, is_ops_shortcut


@dataclass(frozen=True)
class Running:
    port: int
    workers: list[asyncio.Task[None]]
    """If one of these ends, the process should."""


@contextlib.asynccontextmanager
async def open_fleet(settings: Settings) -> AsyncIterator[Fleet]:
    fleet = Fleet({name: Named(KINDS[s.kind], s.options, s.timeout) for name, s in settings.systems.items()})
    try:
        yield fleet
    finally:
        await fleet.close()


def open_remotes(
    settings: Settings, served: str | None = None
) -> contextlib.AbstractAsyncContextManager[Remotes]:
    return remotes_of(settings.mcp, settings.a2a, settings.systems, served).opened()


@contextlib.asynccontextmanager
async def open_assistant(
    settings: Settings,
    environment: Mapping[str, str],
    fleet: Fleet,
    store: Store,
    sessions: BaseSessionService,
    proposals: Proposals,
    served: str | None = None,
    *,
    despite_outage: bool = False,
) -> AsyncIterator[Assistant]:
    """With `despite_outage`, it opens though BigQuery cannot be reached. A served specialist always does."""
    despite_outage = despite_outage or served is not None
    async with (
        open_remotes(settings, served) as remotes,
        open_models(environment, settings.agents) as models,
        open_warehouse(settings.warehouse, environment, despite_outage=despite_outage) as library,
    ):
        library = with_the_teams_own(library, settings.experts, settings.questions)
        _check_names(settings, library)
        if paid := settings.warehouse:
            library = replace(library, budget=Budget(paid.max_bytes, paid.daily_bytes, store.usage))
        yield Assistant(
            library=library,
            fleet=fleet,
            models=models,
            remotes=remotes,
            sessions=sessions,
            proposals=proposals,
            audit=store.audit,
            saved=store.questions,
            journal=store.journal,
            runbooks=Runbooks(settings.runbooks),
            settings=settings.agents,
            healthy_for=settings.triage.healthy_for,
        )


def _check_names(settings: Settings, library: Library) -> None:
    """The settings that only the warehouse can say are right."""
    for key, access in settings.access_lists():
        require_known(f"{key}.datasets", access.datasets or (), library.catalog.datasets)
    experts = [expert.key for expert in library.active_experts]
    for channel_id, channel in settings.channels.items():
        require_known(f"channels.{channel_id}.domain", [channel.domain] if channel.domain else [], experts)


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
    role: Literal["receiver", "worker"] | None = None,
) -> AsyncIterator[Running]:
    """One replica, in both roles unless given one. It stops taking requests before it stops working."""
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        fleet, redis = await enter(open_fleet(settings)), await enter(open_redis(redis_url, stamp=True))
        http = await enter(http_session())
        client = web_client(slack, http)
        store = Store(redis, settings.sessions.expires_after, lambda user: name_of(outbox, user))
        outbox: Outbox = Outbox(client, http, store.posts, store.pacing, settings.commands)
        sharing = Sharing(settings=settings, directory=store.directory, outbox=outbox)
        outbox.withhold_where(sharing.is_closed)  # alerts, schedules and cards have no request to refuse
        roles = RoleCheck(settings.roles, outbox)
        proposer = Proposer(
            settings=settings, fleet=fleet, ledger=store.ledger, roles=roles, clock=now, allowed=allow_changes
        )
        api_token = "" if role == "worker" else environment.get("HANDRAIL_API_TOKEN", "").strip()
        assistant = None
        if role != "receiver" or api_token:
            assistant = await enter(
                open_assistant(
                    settings, environment, fleet, store, store.sessions, proposer, despite_outage=True
                )
            )
        me = await identify(client)

        meter = Meter(store, fleet)
        await enter(meter.recording())
        waiting = Waiting(store, outbox)
        jobs = Jobs(redis_url, store, Holds(redis), settings.limits, waiting)
        tasks = [await enter(waiting.telling())]
        await enter(jobs.connected())
        if assistant and role != "receiver":
            approvals = approval_work(settings, store, fleet, outbox, roles, meter, jobs.submit, now)
            conversations = conversation_work(
                settings,
                store,
                assistant,
                fleet=fleet,
                me=me,
                outbox=outbox,
                roles=roles,
                sharing=sharing,
                cards=approvals.cards,
                submit=jobs.submit,
                meter=meter,
            )
            tasks += await enter(
                jobs.running(
                    conversations=conversations.drain,
                    approvals=approvals.drain,
                    is_shortcut=partial(is_ops_shortcut, settings, assistant),
                )
            )

        ready: dict[str, Check] = {"Redis": partial(takes_work, redis)}
        routes = probes(ready, meter.exposition)
        if assistant and api_token:
            access = settings.default_access
            api = Api(token=api_token, assistant=assistant, access=access, redis=redis, meter=meter)
            routes.append(web.post("/api/ask", api.ask))
        if role != "worker":
            inbound = Inbound(settings, me, jobs.offer, store, outbox)
            bolt = inbound.bolt_app(client, slack.signing_secret)
            if settings.alerts:
                intake = Intake(
                    settings=settings.alerts, episodes=store.episodes, queue=store.queue, submit=jobs.submit
                )
                routes.append(alerts_endpoint(intake))
            if slack.app_token:
                ready["Slack"] = await enter(socket_mode(bolt, slack.app_token))
            else:
                routes.append(web.post("/slack/events", signed_endpoint(bolt, slack.signing_secret)))
        running = Running(await enter(listening(routes, host, port)), tasks)
        if assistant:
            assistant.warm_up()  # once ready, so that neither the start nor the first question waits for it
        yield running

"""The demo's team, channels and settings, and the real app started against them."""

import contextlib
import tempfile
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

import yaml

from agents.errors import SettingsError
from bot.app import Running, open_app
from bot.demo.page import Starter, add_page
from bot.demo.shop import RUNBOOKS, Shop
from bot.demo.workspace import Channel, Group, Person, Workspace
from bot.settings.environment import SlackCredentials
from bot.settings.file import load_settings
from bot.slack.manifest import manifest
from bot.store.embedded import embedded_url

VIEWER, OPERATOR, ADMIN, ON_CALL = "U0VIEWER", "U0OPERATOR1", "U0OPERATOR2", "S0ONCALL"
DATA, OPS = "C0DATA", "C0OPS"

STARTERS = (
    (DATA, "/sql top 5 smishing senders last month", "Ask a saved question"),
    (DATA, "/data 최근 악성 앱 Top 5는?", "Ask in Korean"),
    (
        DATA,
        "/sql SELECT plan, COUNT(*) AS subscribers FROM family.subscriptions GROUP BY plan",
        "Run your own SQL",
    ),
    (DATA, "/sql show tables", "List the tables"),
    (OPS, "/ops pods", "See what is failing"),
    (OPS, "/ops logs checkout", "Find out why"),
    (OPS, "/ops rollback shop/checkout", "Roll it back, then approve as an operator"),
    (OPS, "/triage", "Check every system at once"),
    (OPS, "/handrail help", "See what else it does"),
)


def _workspace() -> Workspace:
    return Workspace(
        manifest=manifest(),
        people=[
            Person(id=VIEWER, name="viewer", title="May ask and propose"),
            Person(id=OPERATOR, name="operator-1", title="May approve"),
            Person(id=ADMIN, name="operator-2", title="Admin: may also save questions"),
        ],
        channels=[
            Channel(id=DATA, name="data", topic="Questions on a sample warehouse: a family security app"),
            Channel(
                id=OPS,
                name="ops",
                topic="A simulated shop, whose checkout has been crashing since its deploy",
            ),
        ],
        groups={ON_CALL: Group(handle="oncall", members=[OPERATOR, ADMIN])},
    )


def _write_settings(folder: Path, shop: Shop) -> Path:
    settings = {
        "roles": {"operator": [ON_CALL], "admin": [ADMIN]},
        "channels": {DATA: {"orchestrator": "sql"}, OPS: {"orchestrator": "ops"}},
        "approvals": {"notify": [ON_CALL]},
        "systems": shop.systems,
        "runbooks": str(RUNBOOKS),
        "triage": {"healthy_for": "6s"},
        "alerts": {
            "token": {"env": "TOKEN"},
            "channel": OPS,
            "triage": True,
            "triage_limit": 20,
            "reopen_within": "1s",
        },
    }
    path = folder / "handrail.yml"
    path.write_text(yaml.safe_dump(settings))
    return path


@contextlib.asynccontextmanager
async def open_demo(environment: Mapping[str, str], port: int) -> AsyncIterator[tuple[str, Running]]:
    """Yields the page's URL. Only the model's variables are read from the environment."""
    workspace, shop = _workspace(), Shop()
    if model := environment.get("HANDRAIL_MODEL"):
        note = f"Free-form questions go to {model}."
    else:
        note = "No model is set. For free-form questions, set HANDRAIL_MODEL."

    async def start_incident() -> None:
        await shop.start_incident(f"http://127.0.0.1:{running.port}/alerts")

    starters = [Starter(channel=c, text=t, hint=h) for c, t, h in STARTERS]
    free_form = "Ask anything" if model else "See what needs a model"
    starters.append(Starter(channel=DATA, text="/data why did churn go up", hint=free_form))
    incident = Starter(
        channel=OPS, text="From an alert to a verified fix", hint="Start an incident", action=start_incident
    )
    add_page(workspace, starters=[incident, *starters], note=note)

    async with contextlib.AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="handrail-demo-")))
        await stack.enter_async_context(shop.serving(folder))
        try:
            await stack.enter_async_context(workspace.serving(port=port))
        except OSError as error:
            raise SettingsError(
                f"PORT: cannot listen on {port} ({error.strerror}). Choose another."
            ) from None
        settings = load_settings(
            {"HANDRAIL_CONFIG": str(_write_settings(folder, shop)), "TOKEN": shop.webhook_token}
        )
        slack = SlackCredentials(
            bot_token=workspace.bot_token,
            app_token=workspace.app_token,
            signing_secret=workspace.signing_secret,
            api_url=workspace.api_url,
        )
        app = open_app(settings, environment, slack, redis_url=embedded_url(), allow_changes=True)
        running = await stack.enter_async_context(app)
        yield workspace.url, running

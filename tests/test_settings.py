"""A wrong setting stops start-up with its key and the fix."""

from datetime import timedelta

import pytest

from agents.errors import SettingsError
from bot.settings.environment import port, redis_url, slack_credentials
from bot.settings.file import load_settings
from tests.team import DATA

CLEAN = "roles:\n  operator: [U01, S02]  # 당직\napprovals:\n  expires_after: 2h\n"


@pytest.fixture
def load(tmp_path):
    def load(content):
        (path := tmp_path / "handrail.yml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return load_settings({"HANDRAIL_CONFIG": str(path)})

    return load


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("model: gemini/x", "line 1: model: unknown key. Set HANDRAIL_MODEL in the environment"),
        ("redis: {url: x}", "redis: unknown key. Set REDIS_URL"),
        ("aprovals: {}", "aprovals: unknown key. Did you mean approvals?"),
        (
            "approvals: {destructive: {second_persn: true}}",
            "destructive.second_persn: unknown key. Did you mean",
        ),
        ("channels: {C1: {access: {system: []}}}", "C1.access.system: unknown key. Did you mean systems?"),
        ("approvals: {expires_after: 15}", "approvals.expires_after: write a number and a unit"),
        ("approvals: {expires_after: 8d}", "approvals.expires_after: it should be less"),
        (
            "approvals: {confirm: {role: viewer}}",
            "approvals.confirm.role: it should be 'operator' or 'admin'",
        ),
        ("roles: {operator: ['@on-call']}", "roles.operator: @on-call is not a Slack id"),
        ("roles: {operator: U01}", "roles.operator: write a list"),
        ("channels: {'#ops': {}}", "channels.#ops: this is not a channel id"),
        (
            "systems: {kubernets: {}}",
            "systems.kubernets.kind: there is no kubernets. Did you mean kubernetes?",
        ),
        ("systems: {prod: {kubeconfig: k}}", "systems.prod.kind: this key is required, as prod is no kind. "),
        ("systems: {kubernetes: {kubeconfig: k, namespace: [a]}}", "Did you mean namespaces?"),
        (
            "systems: {kubernetes: {kubeconfig: k, namespaces: }}",
            "systems.kubernetes.namespaces: it is empty",
        ),
        ("default_access:\n  systems:\n", "default_access.systems: it is empty"),
        ("default_access: {systems: [prod]}", "default_access.systems: there is no prod"),
        ("roles: {}\nroles: {}", "line 2: roles is given twice"),
        ("roles:\n\toperator: []", "line 2: .* Indent with spaces"),
        ("experts:\n- key: a\n- key: b\n  focs: c", "line 4: experts.focs: unknown key. Did you mean focus"),
        ("roles:\n  admin:\n  - U1\n  - 42", "line 4: roles.admin: 42 is not a Slack id"),
        ("channels:\n  C1:\n    orchestrator: SQL", "line 3: .* Did you mean sql"),
        ("systems:\n  kubernetes:\n    timout: 5s", "line 3: .* Did you mean timeout"),
        ("systems:\n  kubernetes:\n    knd: kubernetes", "line 3: .* Did you mean kind"),
        ("systems:\n  prod:\n    knd: kubernetes", "line 3: .* Did you mean kind"),
        ("systems:\n  prometheus:\n    ulr: http://a", "line 3: .* Did you mean url"),
        ("commands: {sql: /data}", "line 1: commands: /data is another command's name"),
        ("commands: {sql: /HR sql}", "commands.sql: write up to 31 lower-case"),
        ("- roles", "write keys and values"),
        ("# 당직".encode("euc-kr"), "Save it as UTF-8"),
    ],
)
def test_a_wrong_file(load, content, complaint):
    with pytest.raises(SettingsError, match=f"handrail.yml: .*{complaint}"):
        load(content)


@pytest.mark.parametrize(
    "content",
    [CLEAN.replace("\n", "\r\n"), CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), CLEAN + "channels:\n"],
    ids=["crlf", "bom", "utf-16", "empty section"],
)
def test_a_file_as_people_save_it_reads_the_same(load, content):
    assert load(content) == load(CLEAN)
    assert load(content).approvals.expires_after == timedelta(hours=2)


def test_a_path_is_relative_to_the_file(load, tmp_path):
    settings = load("systems: {kubernetes: {kubeconfig: ./kubeconfig}}")
    assert settings.systems["kubernetes"].options.kubeconfig == tmp_path / "kubeconfig"


@pytest.mark.parametrize(
    ("read", "variables", "key"),
    [
        (slack_credentials, {}, "SLACK_BOT_TOKEN"),
        (slack_credentials, {"SLACK_BOT_TOKEN": "xoxb-1"}, "SLACK_APP_TOKEN or SLACK_SIGNING_SECRET"),
        (slack_credentials, {"SLACK_BOT_TOKEN": "xoxb-1", "SLACK_APP_TOKEN": "xoxb-1"}, "SLACK_APP_TOKEN"),
        (redis_url, {"REDIS_URL": "localhost:6379"}, "REDIS_URL"),
        (lambda variables: port(variables, 1), {"PORT": "http"}, "PORT"),
        (load_settings, {"HANDRAIL_CONFIG": "nowhere.yml"}, "HANDRAIL_CONFIG"),
    ],
)
def test_a_wrong_variable(read, variables, key):
    with pytest.raises(SettingsError, match=f"^{key}: "):
        read(variables)


@pytest.mark.parametrize(
    ("variables", "settings", "complaint"),
    [
        ({"HANDRAIL_MODEL": "gemni/x"}, {}, "HANDRAIL_MODEL: .* Did you mean gemini?"),
        ({"HANDRAIL_MODEL": "gemini/x"}, {}, "GOOGLE_API_KEY: not set"),
        ({"HANDRAIL_MODEL": "openai/x"}, {}, "OPENAI_API_KEY: not set"),
        ({}, {"channels": {DATA: {"domain": "securty"}}}, "C0DATA.domain: .* Did you mean security?"),
        ({}, {"default_access": {"datasets": ["famly"]}}, "default_access.datasets: .* Did you mean family?"),
        ({}, {"systems": {"kubernetes": {"kubeconfig": "none"}}}, "systems.kubernetes.kubeconfig: "),
        ({}, {"systems": {"kubernetes": {}}}, "systems.kubernetes.*kubeconfig"),
    ],
)
async def test_what_only_start_up_can_check(team, variables, settings, complaint):
    with pytest.raises(SettingsError, match=complaint):
        await team.start(variables, **settings)


@pytest.mark.parametrize("written", ["90m", "90 m", "1h30m", "1h30m0s", "01h29m60s"])
def test_a_duration_in_one_unit_or_several(load, written):
    assert load(f"approvals: {{expires_after: {written}}}").approvals.expires_after.total_seconds() == 5400

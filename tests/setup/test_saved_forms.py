"""handrail.yml, .env and a saved question read the same however an editor, a chat or Windows leaves them."""

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.analytics.questions import load_questions, parse_question, question_text
from agents.errors import SettingsError
from bot.settings.file import load_settings, secrets_in
from bot.settings.variables import from_files
from tests.sample import shared_sample

SETTINGS = """\
# 당직
roles:
  operator: ['U01', "S02"]  # on call

approvals:
  expires_after: 2 h
  notify:
    - "S02"
systems:
  prometheus: {url: "http://localhost:9090", 'timeout': 5s}
"""
VARIABLES = """\
# 당직
SLACK_BOT_TOKEN="xoxb-1"  # the bot's

export REDIS_URL='redis://:pa$word${HOME}#1@localhost'
PORT = 3000
"""
QUESTION = """\
-- title: "사람"
-- phrases:
--   - 'people'
-- parameters:
--   country: {type: STRING, default: NO, choices: [NO, "JP"]}

SELECT COUNT(*) AS people FROM family.users WHERE country = @country AND role != 'child'
"""
FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "trailing space": lambda text: text.replace("\n", " \t\xa0\n"),
    "tab after a colon": lambda text: text.replace(": ", ":\t"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "indented": lambda text: re.sub("(?m)^", "  ", text),
    "zero-width": lambda text: text.replace("\n", "\u200b\n"),
    "curly quotes": lambda text: re.sub(r"'(.*?)'", r"‘\1’", re.sub(r'"(.*?)"', r"“\1”", text)),
}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return {"HANDRAIL_CONFIG": str(path.parent / "handrail.yml")}


def settings(folder, content, **variables):
    return load_settings(save(folder / "handrail.yml", content) | variables)


def variables(folder, content, **real):
    return from_files(save(folder / ".env", content) | real)


def question(folder, content):
    save(folder / "people.sql", content)
    return load_questions(folder, shared_sample().catalog, ["growth"])[0]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_file_reads_the_same(tmp_path, form):
    assert settings(tmp_path, form(SETTINGS)) == settings(tmp_path, SETTINGS)
    assert variables(tmp_path, form(VARIABLES)) == {
        "SLACK_BOT_TOKEN": "xoxb-1",
        "REDIS_URL": "redis://:pa$word${HOME}#1@localhost",
        "PORT": "3000",
    }
    assert question(tmp_path, form(QUESTION)) == question(tmp_path, QUESTION)


def test_what_yaml_takes_for_a_number_or_false_is_a_name_where_one_is_wanted(tmp_path):
    read = settings(
        tmp_path,
        "systems:\n"
        "  no: {kind: kubernetes, in_cluster: on, namespaces: [007, off, 2026-13-45], context: 1.10}\n"
        "default_access: {systems: [no]}",
    )
    options = read.systems["no"].options
    assert (options.namespaces, options.context) == (("007", "off", "2026-13-45"), "1.10")
    assert (options.in_cluster, read.default_access.systems) == (True, ("no",))
    assert question(tmp_path, QUESTION).parameters["country"].default == "NO"


def test_inside_a_value_every_character_is_kept(tmp_path):
    prose = "“Refunds”, l’été\xa0! and ‘more’"
    read = settings(tmp_path, f"experts:\n- key: a\n  focus: {prose}\n  instructions: |\n    “{prose}”\n")
    assert (read.experts[0].focus, read.experts[0].instructions) == (prose, f"“{prose}”\n")
    assert "'“a\xa0\u200b”'" in question(tmp_path, QUESTION.replace("child", "“a\xa0\u200b”")).sql
    stored = question_text("“A”", "SELECT @a AS a FROM family.users", {"a": "“b”\xa0"})
    assert parse_question("q", stored, shared_sample().catalog, []).parameters["a"].default == "“b”\xa0"


def test_a_merge_and_an_alias_work(tmp_path):
    read = settings(tmp_path, "channels:\n  C1: &a {orchestrator: ops, domain: x}\n  C2: {<<: *a, domain: y}")
    assert (read.channels["C2"].orchestrator, read.channels["C2"].domain) == ("ops", "y")


@pytest.mark.parametrize(
    ("read", "content", "complaint"),
    [
        (variables, "PORT=1\n\n\nPORT=2", r"\.env: line 4: PORT is given twice, first on line 1"),
        (variables, "\nREDIS_ULR=s3cret", r"\.env: line 2: REDIS_ULR: .* Did you mean REDIS_URL\?"),
        (variables, "slack_bot_token=s3cret", "Did you mean SLACK_BOT_TOKEN"),
        (variables, "A=1\n\nSLACK_BOT_TOKEN: s3cret", r"\.env: line 3: write it as NAME=value"),
        (variables, 'A="s3cret\nB="b"', "line 1: .* close any quote"),
        (variables, "REDIS_URL=s3cret\nREDIS_URL_FILE=a", "REDIS_URL: both it and REDIS_URL_FILE"),
        (variables, "REDIS_URL_FILE=s3cret", "REDIS_URL_FILE: cannot read"),
        (settings, "alerts:\n  token: *s3cret", "line 2: invalid YAML"),
        (settings, "alerts:\n  token: !s3cret", "line 2: invalid YAML"),
        (settings, "alerts: {token:s3cret}", "line 1: token: put a space after the colon"),
        (settings, "alerts: {channel: C1, token: {env: s3cret}}", "that variable is empty"),
        (settings, "alerts: {channel: C1, token: {evn: s3cret}}", "alerts.token: .* Did you mean env"),
        (settings, "alerts: {channel: C1, tokn: s3cret}", "alerts.tokn: .* Did you mean token"),
        (question, QUESTION.replace("default", "defualt"), r"\.sql: line 5: .* Did you mean default"),
        (question, QUESTION.replace("STRING", "string"), r"\.sql: line 5: .* Did you mean STRING"),
        (question, QUESTION.replace("phrases", "title"), r"\.sql: line 2: title is given twice"),
        (question, QUESTION.replace("--   c", "-- \tc"), r"\.sql: line 5: it is indented with a tab"),
        (question, f"\n-- expert: growt\n{QUESTION}", r"\.sql: line 2: expert: .* Did you mean growth"),
    ],
)
def test_a_mistake_gets_its_line_and_shows_no_secret(tmp_path, read, content, complaint):
    with pytest.raises(SettingsError, match=complaint) as raised:
        read(tmp_path, content)
    assert "s3cret" not in str(raised.value)


def test_the_real_environment_wins_and_other_names_are_let_be(tmp_path):
    content = "PORT=1\nSLACK_BOT_TOKEN=a\nREDIS_URL_FILE=absent\nSLACK_APP_TOKEN=\nREDIS_URL2=b\nPROM_TOKEN=c"
    (tmp_path / "token").write_text("real\n")
    added = variables(tmp_path, content, PORT="", REDIS_URL="r", SLACK_BOT_TOKEN_FILE=str(tmp_path / "token"))
    assert {name: value for name, value in added.items() if value} == {
        "SLACK_BOT_TOKEN": "real",
        "REDIS_URL2": "b",
        "PROM_TOKEN": "c",
    }


def test_a_secret_comes_from_its_file_twin(tmp_path):
    save(tmp_path / "token", "s3cret\r\n".encode("utf-16"))
    assert variables(tmp_path, "OPENAI_API_KEY_FILE=token")["OPENAI_API_KEY"] == "s3cret"
    read = settings(tmp_path, "systems: {prometheus: {url: 'http://a', token: {env: P}}}", P_FILE="token")
    assert list(secrets_in(read)) == ["s3cret"]


PIECES = st.sampled_from(
    [*"\n\t \xa0:-#[]{},'\"“”‘’&*!|>?=\0", "  ", ": ", "a", "no", "0x_", "<<", "systems"]
)


@given(place=st.integers(0, 150), damage=st.lists(PIECES, max_size=6).map("".join))
def test_a_damaged_file_is_read_or_explained(tmp_path_factory, place, damage):
    folder = tmp_path_factory.mktemp("damaged")
    for read, text in ((settings, SETTINGS), (variables, VARIABLES), (question, QUESTION)):
        with contextlib.suppress(SettingsError):
            read(folder, text[:place] + damage + text[place:])


def test_another_programs_lines_in_dotenv_stop_nothing(tmp_path, capsys):
    read = variables(tmp_path, "DEBUG=1\nDEBUG=0\nAWS_PROFILE\nREDIS_URI=theirs\nPORT=1")

    assert read["PORT"] == "1"
    assert "line 4: REDIS_URI: unknown variable. Did you mean REDIS_URL?" in capsys.readouterr().err

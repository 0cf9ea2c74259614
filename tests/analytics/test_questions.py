import pytest

from agents.analytics.experts import load_experts
from agents.analytics.phrases import canonical
from agents.analytics.questions import load_questions
from agents.errors import SettingsError

GOOD = """\
-- title: People
-- expert: growth
-- phrases: [people, "people in {country} since {since}"]
-- parameters:
--   country: {type: STRING, default: KR, choices: [KR, JP]}
--   since: {type: DATE, default: 2020-01-01}

SELECT COUNT(*) AS people FROM family.users WHERE country = @country AND signup_date >= @since
"""


@pytest.fixture
def load(library, tmp_path):
    def run(content):
        (tmp_path / "people.sql").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_questions(tmp_path, library.catalog, ["growth"])

    return run


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(load):
    assert load("\ufeff" + GOOD.replace("\n", "\r\n")) == load(GOOD)


def test_slots_fill_typed_parameters(load):
    [question] = load(GOOD)
    assert question.match(canonical("People in jp since 2025-03-01")) == {
        "country": "JP",
        "since": "2025-03-01",
    }
    assert question.match(canonical("people in not JP since 2025-03-01")) is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("-- title", "title", "must start with"),
        ("title: People", "titel: People", "titel"),
        ("[people,", "[people,,", "line 3: invalid YAML"),
        ("}\n\n", "}\n-- Counts each person once.\n", "If line 7 is a comment.*after a blank line"),
        ("-- expert", "-- Author: Sam\n-- expert", "If line 2 is a comment"),
        ("-- title", "-- For the weekly report\n-- title", "If line 1 is a comment"),
        ("growth", "growt", "Did you mean growth"),
        ("default: KR", "default: US", "cannot be"),
        ("default: KR, ", "", "needs a default"),
        (", choices: [KR, JP]", "", "STRING with `choices`"),
        ("{since}", "{until}", "not under `parameters`"),
        ("title: ", "title: In {country}, ", "cannot have slots"),
        ("@since", "@after", "uses @after"),
        ("@since", "CURRENT_DATE()", "does not use"),
        ("family.users", "payroll.wages", "not among the tables"),
        ("WHERE", "WHERE WHERE", "line 8"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(load, old, new, cause):
    with pytest.raises(SettingsError, match=rf"people\.sql: .*{cause}"):
        load(GOOD.replace(old, new))


def test_a_file_in_another_encoding_is_named(load):
    with pytest.raises(SettingsError, match=r"people\.sql: .*UTF-8"):
        load(GOOD.replace("People", "사람").encode("euc-kr"))


def test_two_questions_cannot_share_a_phrase(load, tmp_path):
    (tmp_path / "others.sql").write_text(GOOD.replace("COUNT(*)", "COUNT(role)"))
    with pytest.raises(SettingsError, match=r"would also run others\.sql"):
        load(GOOD)


def test_an_expert_cannot_name_an_unknown_table(library, tmp_path):
    path = tmp_path / "experts.yml"
    path.write_text("- {key: a, focus: All, tables: [family.user]}")
    with pytest.raises(SettingsError, match=r"experts\.yml: .*Did you mean family\.users"):
        load_experts(path, library.catalog)

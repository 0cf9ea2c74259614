import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.analytics.instructions import instructions_for


@pytest.mark.parametrize(
    ("text", "expert", "count"),
    [
        ("top 5 smishing senders last month", "security", 5),
        ("  Top 10  Smishing senders last month?! ", "security", 10),
        ("최근 한 달간 스미싱 TOP5", "security", 5),
        ("최근 한달간 스미싱 ＴＯＰ１０", "security", 10),
        ("최근 악성 앱 Top 5는?", "alyac", 5),
        (unicodedata.normalize("NFD", "최근 악성앱 top 3은"), "alyac", 3),
    ],
)
async def test_a_phrase_runs_its_saved_question(library, rows, text, expert, count):
    shortcut = library.shortcut(text)
    assert (shortcut.call.tool, shortcut.expert) == ("execute", expert)
    assert shortcut.reason.startswith('saved question "Top ')
    arguments = shortcut.call.arguments
    assert len(await rows(arguments["sql"], **arguments.get("parameters", {}))) == count


@given(st.data(), st.text(st.characters(categories=["Ll", "Lo"]), min_size=2))
def test_a_phrase_with_one_more_word_is_not_a_shortcut(library, data, word):
    words = data.draw(st.sampled_from(library.questions)).phrases[0].split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert library.shortcut(" ".join(words)) is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "top 1 0 smishing senders",
        "top -5 smishing senders",
        "top 5 smishing senders last year",
        "월별 해지율 말고",
        "select the best campaign",
        "select the best from campaigns",
        "Select users from Korea",
        "select campaign(s) that did well",
        "select 5 campaigns at random",
        "select the top senders from family.smishing_messages",
        "with which plan do people churn",
        "delete old users?",
        "delete from the list anyone who left",
        "update me on churn",
        "create table of churn by plan",
        "drop in retention last month",
        "select count(*) by plan please",
        "Select max(severity) per app last week",
        "select count(*) from family.users and explain the result",
        "select revenue from amazon.com orders last week",
        "SELECT customers from Seoul",
        "select top country from users",
        "select country and role from users who churned",
        "select country, role from users please",
        "select plan counts from subscriptions",
        "select false positives",
        "select 10 senders",
        "select 10 senders, 5 apps",
        "Select 'premium' users",
        "select everything",
        "select spend_usd-budget_usd from campaigns today",
        "select country from users where people churn",
        "select country and/or role from users",
        "select 5, then show their churn",
        "SELECT * FROM family.users 이 쿼리 설명해줘",
        "SELECT * FROM family.users 설명해줘, please",
        "select 나라, 인원 from family.users",
        "select distinct 나라 from family.users",
        "select count(*) from family.users, is that right?",
        "why does ```SELECT 1``` fail",
    ],
)
def test_other_messages_are_left_to_a_model(library, text):
    assert library.shortcut(text) is None


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1",
        "select count(*) from users",
        "select to_char(signup_date, 'YYYY-MM') from family.users",
        "select extract(dow from signup_date), count(*) from users group by 1",
        "select role, country from users limit 3",
        "select role, count(*) from users where country in ('KR') group by 1",
        "select u.role from users u join subscriptions s using (user_id)",
        "select role, extract(year from signup_at) as year from users limit 3",
        "SELECT plan, COUNT(*) n FROM users JOIN subscriptions USING (user_id) GROUP BY 1",
        "SELECT TOP 3 * FROM users",
        "SELECT role, COUNT(*) FROM users GRUOP BY 1",
        "SELECT role, COUNT(*) FROM usres",
        "SELECT role FORM users",
        "select role, form from users",
        "select plan from users join subscriptions using (user_id) limit 5",
        "select country from users left outer join subscriptions using (user_id)",
        "select user_id from users except distinct select user_id from subscriptions",
        "select user_id, signup_date day from users limit 5",
        "select user_id, country, from users",
        "SELECT 1 id",
        "select 1 x",
        "select current_date today",
        "select 5 % 2",
        "select 'a' name, 1 n union all select 'b', 2",
        "select 1 step, country from users limit 5",
        "(select user_id from users) union all (select user_id from subscriptions)",
        "SELECT campaign_name, spend_usd-budget_usd over_usd from campaigns",
        "select u.* from users u limit 5",
        "select country from users u limit 5",
        "select campaign_name, spend_usd/budget_usd from campaigns order by 2 desc",
        "select budget_usd - spend_usd from campaigns",
        "select country || role, birth_year > 2000 from users",
        "select user_id, signup_at::date from users limit 2",
        "select case when marketing_opt_in then 1 end from users",
        "select u.role as r, 1 + 1 from family.users u",
        "SELECT COUNT(*) AS 인원 FROM family.users WHERE role != '누구?' ORDER BY 인원",
        "SELECT country 나라, COUNT(*) 인원 FROM family.users GROUP BY 나라",
        "select country 나라 from family.users",
        "SELECT * FORM family.users",
        "-- a note\nwith t as (select 1) select * from t",
        "(SELECT 1) UNION ALL (SELECT 2)",
        "SELECT " + "role, " * 1000 + "country FROM family.users",
        "FROM family.users |> LIMIT 1",
        "delete from family.users where true",
        "DROP TABLE users;",
        "UPDATE family.users SET role = 'child'",
        "insert into family.campaigns values ('c', 'x')",
    ],
    ids=lambda sql: sql[:40],
)
@pytest.mark.parametrize("wrapping", ["{}", "```{}```", "```sql\n{}\n```", "`{}`"])
def test_sql_goes_straight_to_execute(library, sql, wrapping):
    shortcut = library.shortcut(wrapping.format(sql))
    assert (shortcut.call.arguments, shortcut.expert, shortcut.reason) == ({"sql": sql}, None, "plain SQL")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("why did churn go up", "monthly_churn"),
        ("which kinds of smishing got the most clicks", "smishing_clicks"),
        ("푸시가 왜 실패하나요", "push_failures"),
        ("리텐션이 좋아졌어?", "retention_by_cohort"),
    ],
)
def test_the_nearest_saved_question_comes_first(library, text, first):
    assert library.nearest(text)[0].name == first


def test_saved_questions_are_offered_even_when_none_is_near(library):
    assert len(library.nearest("☃")) == 3
    assert {question.expert for question in library.nearest("why did churn go up")} == {"conversion"}


def test_a_channel_without_the_dataset_is_told_nothing_of_it(library):
    closed = library.within([])
    assert closed.shortcut("monthly churn") is None
    assert closed.nearest("churn") == []
    assert "family." not in instructions_for(None, closed.catalog)
    assert library.within(["family"]) == library.within(None) == library


def test_an_expert_is_told_of_its_own_tables_and_the_orchestrator_of_all(library):
    security = next(expert for expert in library.experts if expert.key == "security")
    told = instructions_for(security, library.catalog)
    assert "- is_clicked BOOL: Whether the recipient opened the link." in told
    assert "family.campaigns" not in told
    assert instructions_for(None, library.catalog).count("### family.") == 9

import pytest

from agents.ops.systems.kubernetes.differences import MAX_DIFFERENCES, differences


def spec(*others, **container):
    return {"template": {"spec": {"containers": [{"name": "web", "image": "web:1", **container}, *others]}}}


def env(*pairs):
    return [{"name": name, "value": value} for name, value in pairs]


def told(before, after):
    return [(each.field, each.before, each.after) for each in differences(before, after)]


def test_a_field_is_named_with_its_container_when_there_are_several():
    before = spec({"name": "proxy", "image": "proxy:1"}, resources={})
    after = spec({"name": "proxy", "image": "proxy:2"}, resources={"limits": {"cpu": "1"}})
    assert told(before, after) == [
        ("image (proxy)", "proxy:1", "proxy:2"),
        ("resources.limits.cpu (web)", "(none)", "1"),
    ]


def test_a_long_list_keeps_the_image_and_counts_the_rest():
    found = told(spec(), spec(image="web:2", env=env(*((f"A{number}", "1") for number in range(30)))))
    assert (len(found), found[0][0], found[-1][0]) == (MAX_DIFFERENCES, "image", "20 more fields")


def test_long_values_are_shown_where_they_differ():
    [(_, before, after)] = told(*(spec(workingDir="x" * 500 + end) for end in "ab"))
    assert (before[-2:], after[-2:]) == ("xa", "xb")
    assert len(before) < 130


def test_a_change_of_order_alone_is_told():
    pairs = [("A", "1"), ("B", "$(A)")]
    assert told(spec(env=env(*pairs)), spec(env=env(*pairs[::-1])))[0][0] == "order of entries"


def test_an_entry_with_only_a_name_is_told():
    assert told(spec(), spec(env=[{"name": "DEBUG"}])) == [("env DEBUG", "(none)", "(present)")]


def test_a_reference_to_a_secret_is_shown():
    reference = {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "db-v2"}}}
    assert told(spec(), spec(env=[reference]))[0][2] == "db-v2"


@pytest.mark.parametrize(
    "container",
    [
        {"env": env(("API_KEY", "hunter2"))},
        {"env": env(("PASS", "hunter2"), ("PASS", "hunter2"))},
        {"env": env(("CONFIG", '{"a": 1,\n"password": "hunter2"}'))},
        {"env": env(("URL", f"https://{'x' * 110}:hunter2hunter2@db"))},
        {"env": env(("ODD", "[masked]"))},
        {"command": ["sh", "-c", "PGPASSWORD=hunter2 psql"]},
        {"args": ["--auth", "hunter2"]},
        {"env": env(("DATABASE_URL", "app:hunter2@tcp(db:3306)/shop"))},
        {"env": env(("DATABASE_URL", "postgres://app:ab/hunter2@db/x"))},
        *({"env": env((name, "swordfish"))} for name in ("DB_PW", "PGPASS", "MYSQL_PASS_1", "STRIPE_KEY_2")),
        *({"env": env(("X", value))} for value in ("hunter2", "https://a.example/T0a9Zq", "http://a/?b=c")),
        {"args": ["--db", "hunter2"]},
        {"args": ["--db-pw=swordfish"]},
        {"command": ["mysql", "-pswordfish"]},
        {"command": ["redis-cli", "-a", "swordfish"]},
        {"livenessProbe": {"exec": {"command": ["check", "hunter2"]}}},
        {"livenessProbe": {"httpGet": {"httpHeaders": env(("X-Probe", "hunter2"))}}},
        {"livenessProbe": {"httpGet": {"httpHeaders": env(("Authorization", "Basic hunter2"))}}},
    ],
)
def test_of_a_secret_it_is_said_only_that_it_changes(container):
    assert {after for _, _, after in told(spec(), spec(**container))} == {"(hidden)"}
    assert {before for _, before, _ in told(spec(**container), spec())} == {"(hidden)"}


def test_an_image_is_shown_whatever_its_name():
    assert told(spec(), spec(image="auth-token:1.2")) == [("image", "web:1", "auth-token:1.2")]


@pytest.mark.parametrize(
    "value", ["8080", "True", "1m30s", "512Mi", "debug", "db.shop.svc:5432", "https://pay.example/v2/charge"]
)
def test_a_plainly_harmless_value_is_shown(value):
    assert told(spec(), spec(env=env(("SETTING", value)))) == [("env SETTING", "(none)", value)]
    assert told(spec(), spec(args=["serve", f"--to={value}"]))[0][2] == f'["serve", "--to={value}"]'


def test_an_annotation_is_shown_only_when_it_is_plainly_harmless():
    after = spec()
    after["template"]["metadata"] = {"annotations": {"image": "hunter2", "scrape": "true"}}
    assert [shown for _, _, shown in told(spec(), after)] == ["(hidden)", "true"]

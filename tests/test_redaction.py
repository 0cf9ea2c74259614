import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.redaction import redact, redact_value

CARRIERS = [
    "postgres://app:{}@db:5432/orders",
    "redis://:{}@cache",
    "password={}&user=app",
    "DB_PASSWORD: {}",
    "DB_PASS={}",
    "AWS_SECRET_ACCESS_KEY = {}",
    '{{"apiKey": "{} with spaces"}}',
    '{{\\"client_secret\\":\\"{}\\"}}',
    "'token' => '{}'",
    "Authorization: Basic {}",
    "Set-Cookie: id={}; Path=/",
    "sent Bearer {}",
    "run --db-password {} --verbose",
    "SECRET_KEY_BASE={}",
    "ENCRYPTION_KEY={}",
    "STRIPE_KEY={}",
    "DB_PASSWORD_PROD={}",
    "DB_PW={}",
    "PGPASS={}",
    "MYSQL_PASS_1={}",
    '{{"name":"DB_PASSWORD","value":"{}"}}',
    '{{"value": "{}", "name": "DB_PASSWORD"}}',
    "- name: DB_PASSWORD\n  value: {}",
    "password: |\n  {}",
    "<password>{}</password>",
    "curl -u a:{} localhost",
    "mysql -h db -p{}",
    "https://files.example/a?sv=1&sig={}&se=2",
    "app:{}@tcp(db:3306)/shop",
    "postgres://app:ab/{}@db/x",
    "postgres://app:12/{}@db/x",
    "https://app:a@b/{}@db/x",
    "\x1b[36mpassword\x1b[0m={}",
    '"Authorization":["Basic {}"]',
    "map[Authorization:[Basic {}]]",
    "password=b'{}'",
    "password=abc&{}",
    "password=a,b;{}",
    'password="cut {}',
    "xoxb-1234-{}",
    "ghp_0123{}",
    "https://hooks.slack.com/services/T1/B1/{}",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_credential_is_masked_and_the_line_around_it_is_kept(carrier):
    secret = "Zq81hunter2Zq81"
    masked = redact(f"before\n{carrier.format(secret)}\nafter")
    assert secret not in masked
    assert masked.startswith("before\n")
    assert masked.endswith("\nafter")
    assert redact(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "registry.example/auth-token:1.2.0",
        "http://shop.example:8080/users/a@b",
        "the token has expired",
        "token_count=12",
        "max_tokens: 5",
        "secretName: db",
        "key=screen passed=3 bypass=on cache_key=home sig=15",
        '{"event": "password_reset", "password_reset": "sent"}',
        "docker run -u 1000:1000 web:1@sha256:12ab",
        "GOOGLE_API_KEY: not set. A gemini/ model needs a key from Google AI Studio.",
        "SLACK_BOT_TOKEN: Slack says invalid_auth. Copy it again from your app.",
        "REDIS_URL: Redis wants another password: redis://:PASSWORD@HOST.",
        "secret 'db' not found",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_a_value_is_masked_by_the_name_that_it_is_kept_under():
    row = {"user": {"password": "plain", "key": "screen"}, "api_key": ["a"], "token": 3}
    assert redact_value(row) == {
        "user": {"password": "[masked]", "key": "screen"},
        "api_key": ["[masked]"],
        "token": 3,
    }


def test_a_value_is_masked_by_the_name_beside_it():
    assert redact_value({"name": "DB_PW", "value": "plain"}) == {"name": "DB_PW", "value": "[masked]"}


def test_the_rest_of_a_query_is_kept():
    assert redact("GET /a?b=1&token=abc&page=2") == "GET /a?b=1&token=[masked]&page=2"


@pytest.mark.parametrize("newline", ["\n", "\\n"])
def test_a_private_key_is_masked_back_from_its_end(newline):
    lines = ["cut", "Ab1+" * 16, "Cd2/" * 16, "Ef3=", "-----END PRIVATE KEY-----", "after"]
    assert redact(newline.join(lines)) == f"[masked]{newline}after"
    assert redact(newline.join(["it began", *lines[1:]])) == f"it began{newline}[masked]{newline}after"


@pytest.mark.parametrize(
    "text",
    [
        *(carrier.format("Zq81hunter2Zq81") for carrier in CARRIERS),
        *(
            f"{start}{'A' * 16}"
            for start in ("AKIA", "ASIA", "AIza", "ya29.", "github_pat_", "glpat-", "sk-")
        ),
        *(f"{start}{'A' * 16}" for start in ("xapp-", "rk_live_", "hooks.slack.com/")),
    ],
)
def test_the_quick_exit_misses_no_credential_that_stands_alone(text):
    assert "[masked]" in redact(text)


@given(st.lists(st.sampled_from([*CARRIERS, *"\"'\\[]&:=@/, \n", "password", "[masked]"])).map("".join))
def test_masking_twice_changes_nothing(text):
    assert redact(redact(text)) == redact(text)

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
    "xoxb-1234-{}",
    "ghp_0123{}",
    "https://hooks.slack.com/services/T1/B1/{}",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
]


@given(st.sampled_from(CARRIERS), st.from_regex(r"Z[A-Za-z0-9]{12,30}", fullmatch=True))
def test_a_credential_is_masked_and_the_line_around_it_is_kept(carrier, secret):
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

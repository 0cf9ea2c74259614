"""Checks the token on a request to one of Handrail's own endpoints."""

import hmac


def bears(authorization: str, token: str) -> bool:
    """Whether an Authorization header holds `token`. The time taken does not tell how near it came."""
    scheme, _, given = authorization.partition(" ")
    is_ours = hmac.compare_digest(*(each.encode(errors="surrogateescape") for each in (given.strip(), token)))
    return is_ours and bool(token) and scheme.lower() == "bearer"

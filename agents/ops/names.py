"""One service goes by several names: its pods', its Kubernetes Service's, its consumer group's."""

import re
from functools import lru_cache

_RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"  # Kubernetes leaves out the vowels, and digits that look like them
_POD_ENDING = re.compile(rf"(?:-{_RANDOM}{{6,10}}|-\d{{8,}})?-{_RANDOM}{{5}}$|-\d+$")
# A pod's name is cut to 58 characters before its random 5, so a long one loses the dash between them.
_LONGEST_POD_NAME = 63
_CUT_ENDING = re.compile(rf"-(?:{_RANDOM}{{1,10}}|\d{{1,8}}){_RANDOM}{{5}}$")
_ROLES = "svc|service|server|app|api|http|grpc|metrics|headless|deployment|worker|consumers?|group"
_ROLE_ENDING = re.compile(rf"(?:-(?:{_ROLES}))+$")
# Minutes since 1970, from 2021 to 2065. A date such as 20240101, or a build's number, falls outside.
_SCHEDULED_MINUTES = range(27_000_000, 50_000_000)


def cronjob_of(job: str) -> str:
    """`settle` for `settle-29310000`. Empty for a Job that no schedule started."""
    run = re.fullmatch(r"(.+)-([0-9]{8})", job)
    return run[1] if run and int(run[2]) in _SCHEDULED_MINUTES else ""


def workload_of(pod: str) -> str:
    """`cart` for `cart-7d9f8b6c5d-x7k2p`, and `db` for `db-0`."""
    if len(pod) == _LONGEST_POD_NAME and (cut := _CUT_ENDING.search(pod)):
        return pod[: cut.start()]
    return _POD_ENDING.sub("", pod)


@lru_cache(maxsize=4096)  # each finding's name is compared with each other's, at every look
def stem_of(name: str, *namespaces: str) -> str:
    """`cart` for `cart-svc`, `cart_consumer` and, in shop, `shop-cart`. But `cart-cache` is another thing."""
    stem = _ROLE_ENDING.sub("", re.sub("[_.]", "-", name.casefold()))
    for namespace in namespaces:
        stem = stem.removeprefix(f"{namespace}-")
    return stem

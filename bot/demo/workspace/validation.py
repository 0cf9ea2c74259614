"""`blocks.validate`: the verdict that posting or publishing would get, with nothing posted."""

from bot.demo.workspace.content import check_blocks, content_of
from bot.demo.workspace.home import checked_view
from bot.demo.workspace.wire import Json, Refusal


def validate(args: Json) -> Json:
    given = [kind for kind in _CHECKS if kind in args]
    if len(given) != 1:
        raise Refusal("invalid_arguments", "provide exactly one of blocks, message or view")
    try:
        _CHECKS[given[0]](args[given[0]])
    except Refusal as refusal:
        words, _, place = refusal.reason.removesuffix("]").partition(" [at ")
        fault = {"pointer": place or "/", "code": "failed_constraint", "message": words}
        raise Refusal(f"invalid_{given[0]}", refusal.reason, errors=[fault]) from None
    return {}


def _check_message(message: object) -> None:
    if not isinstance(message, dict):
        raise Refusal("invalid_message", "message must be a JSON object")
    content_of(message)


_CHECKS = {"blocks": check_blocks, "message": _check_message, "view": checked_view}

"""A stand-in for a Slack workspace. It speaks Slack's wire protocol and refuses what Slack would.

It shares no code or limits with the bot, so a test that passes through it is a second opinion.

Who and where
    Person(guest="multi_channel" or "single_channel"), Person(team="T9") for another organisation
    Channel(private=, shared=, has_bot=, members=). A call is refused if the manifest lacks its scope.

Acting
    ws.say(user, channel, text, thread, broadcast=, files=), ws.command(...), ws.click(...): text is given as
        typed, and gets its links, mentions and entities here. smartened(text) adds curly quotes and dashes.
    ws.bot_says(name, channel, text, thread, webhook=, blocks=, attachments=)
    ws.edit(message, text), ws.preview(message): like each reply, they cause a `message_changed`
    ws.open_home(user); ws.home(user) is then read and clicked like a message

Looking
    ws.messages(channel, thread), ws.wait_for(find), ws.calls, ws.refusals (what Slack itself would refuse)
    message.readable, .versions, .pings, .links (live now), .ever_pinged, .ever_linked, .unfurls
    ws.status(thread): the status line, until the app replies, empties it or lets two minutes pass

    A bare URL or host is live in mrkdwn unless `verbatim`, and in `text` unless `parse` is "none". A live
    link unfurls unless both `unfurl_` arguments are false; one that an edit adds always does.

Rate limits, off until `ws.limits.enforce()`
    Each method gets the least that its tier promises in any minute; chat.postMessage also gets 3 in any 3 s
    for each channel. Beyond that comes a 429, which is in `ws.calls` with the error "ratelimited".
    ws.limits.early: calls made before a Retry-After had passed, an injected one included
    ws.limits.enforce(speed=20) makes a minute last 3 s. Retry-After stays in real, whole seconds. This is
    kinder than Slack unless the app's own pacing and the test's load run as much faster.

Faults of the Web API, which are in `ws.calls` and not in `ws.refusals`
    ws.fail(method, how, times): "dropped" (after its effect), "lost" (before), "ratelimited" (for
        `ws.faults.retry_after` seconds), "server_error", or any error name
    ws.faults.refuse_blocks(*types), ws.faults.slow(method, seconds), `with ws.faults.holding(method):`

Delivery
    ws.deliver_to(*urls): replicas in turn, as with several sockets
    ws.events.first = "app_mention" or "message": the order of a mention's twin events
    ws.redeliver(message, retry); ws.events.lose_first_attempts = True, so that only retries arrive
    ws.refresh_sockets(reason), ws.silence_sockets(), ws.cut_sockets(), ws.fail("apps.connections.open", ...)
"""

from bot.demo.workspace.directory import Channel, Group, Person
from bot.demo.workspace.files import File
from bot.demo.workspace.message import Message
from bot.demo.workspace.typed import smartened
from bot.demo.workspace.wire import Call
from bot.demo.workspace.workspace import Ack, Workspace

__all__ = ["Ack", "Call", "Channel", "File", "Group", "Message", "Person", "Workspace", "smartened"]

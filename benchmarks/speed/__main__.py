"""Measures Handrail as shipped beside ADK's own Slack bot, in one run. Exits with 1 on a miss.

    python -m benchmarks.speed [short] [turns] [crowd] [start] [latency] [workers] [calls] [memory]

The model is scripted and Slack is a stand-in with no limits. CPU is the bot's own process, Redis's aside.
"""

import asyncio
import contextlib
import json
import resource
import statistics
import sys
import time
from collections import Counter
from typing import NamedTuple

from benchmarks.speed.world import open_world

KINDS = ("stock", "handrail")
UNHURRIED = {"people": {"requests_per_minute": 1_000_000}}  # a long thread is one person's, as stock needs
WINDOW = 20


class Cost(NamedTuple):
    cpu_ms: float
    redis_kb: float
    prompt_kb: float


def judge(what, figures, ratio, most):
    print(
        f"{'ok  ' if ratio <= most else 'MISS'} {what}: {figures}; ratio {ratio:.3g}, at most {most}",
        flush=True,
    )
    return ratio <= most


async def _cost(world, bot, threads):
    """Of one more turn in each of these, one after another."""
    cpu, traffic, asked = bot.cpu_seconds(), await world.redis_bytes(), []
    for thread in threads:
        recent = set(thread.asked[-WINDOW:])
        asked.append(turn := await world.ask(bot, thread))
        assert turn.took, "a turn got no answer"
        assert turn.remembered >= recent, "history was dropped"
    await asyncio.sleep(0.05)  # the last turn's tidying up
    cpu, traffic = bot.cpu_seconds() - cpu, await world.redis_bytes() - traffic
    prompt = statistics.mean(turn.prompt_bytes for turn in asked)
    return Cost(cpu * 1000 / len(asked), traffic / 1000 / len(asked), prompt / 1000)


def _means(rounds):
    """Those compared take turns, a few at a time, so that a change in the machine's load falls on all."""
    return [Cost(*map(statistics.mean, zip(*each, strict=True))) for each in zip(*rounds, strict=True)]


async def _short(world, bot):
    threads = [world.new_thread() for _ in range(10)]
    await _cost(world, bot, threads)
    return await _cost(world, bot, threads)


async def _grown(world, bot, length):
    thread = world.new_thread()
    for _ in range(length):
        assert (await world.ask(bot, thread)).took, "a turn got no answer"
    return bot, thread


async def short(world):
    async with world.bot("stock") as stock, world.bot("handrail") as ours:
        rounds = [[await _short(world, bot) for bot in (stock, ours)] for _ in range(22)]
    a, b = (each.cpu_ms for each in _means(rounds[2:]))
    yield judge("CPU a turn, short history", f"{a:.1f} ms, ours {b:.1f}", b / a, 1.5)


async def turns(world):
    """The 40 turns around the 200th, and around the 2,000th."""
    async with world.bot("stock") as stock, world.bot("handrail", settings=UNHURRIED) as ours:
        grown = await asyncio.gather(
            _grown(world, stock, 180), _grown(world, ours, 180), _grown(world, ours, 1980)
        )
        rounds = [[await _cost(world, bot, [thread] * 5) for bot, thread in grown] for _ in range(8)]
    theirs, early, late = _means(rounds)
    for name, unit, most in (("cpu_ms", "CPU ms", 0.2), ("redis_kb", "Redis kB", 0.05)):
        a, b = getattr(theirs, name), getattr(early, name)
        yield judge(f"{unit} a turn at 200 turns", f"{a:,.1f}, ours {b:,.1f}", b / a, most)
    for name, a, b in zip(Cost._fields, early, late, strict=True):
        yield judge(f"our {name} at turn 2,000 against 200", f"{b:.1f} and {a:.1f}", b / a, 1.2)


async def _burst(world, kind, size):
    async with world.bot(kind) as bot:
        await world.ask(bot, world.new_thread())
        began, patience, world.refused = time.perf_counter(), 20 if kind == "stock" else 300, 0
        asked = await asyncio.gather(
            *(world.ask(bot, world.new_thread(), patience=patience) for _ in range(size))
        )
        acks = [turn.acked_in for turn in asked if turn.acked_in]
        answered, peak = sum(turn.took is not None for turn in asked), bot.memory("VmHWM")
        print(
            f"     {kind}, {size:,} threads at once: {answered:,} answered, "
            f"{len(acks):,} acknowledged ({world.refused:,} sent again), "
            f"the slowest in {max(acks):.2f} s; {time.perf_counter() - began:.0f} s in all; "
            f"peak {peak:.0f} MiB"
        )
        return answered, max(acks), peak


async def crowd(world):
    await _burst(world, "stock", 200)
    answered, slowest, small = await _burst(world, "handrail", 200)
    yield judge("200 at once, unanswered", f"{200 - answered}", 200 - answered, 0)
    yield judge("200 at once, slowest ack against Slack's 3 s", f"{slowest:.2f} s", slowest / 3, 1)
    answered, _, large = await _burst(world, "handrail", 2000)
    yield judge("2,000 at once, unanswered", f"{2000 - answered}", 2000 - answered, 0)
    yield judge("memory at 2,000 against 200", f"{large:.0f} and {small:.0f} MiB", large / small, 2)


async def _started(world, kind):
    async with world.bot(kind) as bot:
        cpu, first = bot.cpu_seconds(), await world.ask(bot, world.new_thread())
        return bot.ready_in, cpu, bot.ready_in + first.took


async def start(world):
    """Stock leaves some of its loading to the first question, so the time to that answer is shown too."""
    rounds = [[await _started(world, kind) for kind in KINDS] for _ in range(6)][1:]
    theirs, ours = (map(statistics.median, zip(*each, strict=True)) for each in zip(*rounds, strict=True))
    (a, b), *others = zip(theirs, ours, strict=True)
    yield judge("start to ready", f"{a:.2f} s, ours {b:.2f}", b / a, 1.5)
    for what, (a, b) in zip(("CPU to ready", "start to the first answer"), others, strict=True):
        print(f"     {what}: {a:.2f} s, ours {b:.2f}; ratio {b / a:.3g}")


async def latency(world):
    async with world.bot("handrail") as bot:
        await world.ask(bot, world.new_thread())
        world.model_seconds = 1
        took = statistics.median([(await world.ask(bot, world.new_thread())).took for _ in range(15)])
    yield judge("time to the answer with a 1 s model", f"{took:.3f} s", took, 1.1)


async def workers(world):
    """One receiver. The model is slow enough that a worker's 10 turns at once are the limit."""
    settings, rates = {"limits": {"turns_at_once": 10}}, []
    async with contextlib.AsyncExitStack() as stack:
        receiver = await stack.enter_async_context(
            world.bot("handrail", "--role", "receiver", settings=settings)
        )
        for _ in range(2):
            await stack.enter_async_context(world.bot("handrail", "--role", "worker", settings=settings))
            world.model_seconds = 0.2
            await asyncio.gather(*(world.ask(receiver, world.new_thread()) for _ in range(40)))
            world.model_seconds, began = 2, time.perf_counter()
            asked = await asyncio.gather(
                *(world.ask(receiver, world.new_thread(), patience=120) for _ in range(160))
            )
            rates.append(sum(turn.took is not None for turn in asked) / (time.perf_counter() - began))
    figures = f"{rates[0]:.2f} and {rates[1]:.2f} turns a second, {rates[1] / rates[0]:.2f} times"
    yield judge("one worker against two", figures, rates[0] / rates[1], round(1 / 1.8, 3))


def _calls(tool, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {
        "content": None,
        "tool_calls": [{"id": f"call_{time.time_ns()}", "type": "function", "function": function}],
    }


async def calls(world):
    """Not a target: what each kind of turn spends, for a person whom Handrail has already looked up."""

    def query_once(body):
        return None if body["messages"][-1]["role"] == "tool" else _calls("execute", sql="SELECT 1 AS n")

    kinds = {
        "typed SQL, or a saved question": ("SELECT 'ANSWER{}' AS n", None, 0),
        "a question that the model answers itself": (None, None, 0),
        "a routed question with one query": ("security: Q{}: how many?", query_once, 0),
        "the same, with a model that takes 2 s a call": ("security: Q{}: how many?", query_once, 2),
    }
    async with world.bot("handrail") as bot:
        await world.ask(bot, thread := world.new_thread(), "SELECT 'ANSWER{}'")  # which loads the sample
        await asyncio.sleep(0.5)
        for name, (text, world.script, world.model_seconds) in kinds.items():
            slack, model = Counter(world.slack_calls), world.model_calls
            yield (await world.ask(bot, thread, text)).took is not None
            await asyncio.sleep(0.5)
            print(f"     {name}: model {world.model_calls - model}, Slack {dict(world.slack_calls - slack)}")


async def memory(world):
    async def converse(count):
        for _ in range(count // 10):
            thread = world.new_thread()
            for _ in range(10):
                assert (await world.ask(bot, thread)).took

    sizes = []
    async with world.bot("handrail") as bot:
        for _ in range(5):
            await asyncio.gather(*(converse(200) for _ in range(10)))
            sizes.append(bot.memory())
        await asyncio.sleep(2)  # the list of lanes with work in them goes when the last is tidied up
    each = ", ".join(f"{size:.0f}" for size in sizes)
    yield judge("memory at 10,000 turns against 2,000", f"{each} MiB", sizes[-1] / sizes[0], 1.05)
    lasting = [
        key.decode() async for key in world.redis.scan_iter(count=1000) if await world.redis.ttl(key) == -1
    ]
    lasting.remove("handrail:format")  # the stamp has to last as long as the audit log does
    ours = [key for key in lasting if ":jobs:" not in key]
    yield judge(
        "keys of ours with no expiry", f"{ours}, and {len(lasting) - len(ours)} of pydocket's", len(ours), 0
    )


async def main(names):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    everything = short, turns, crowd, start, latency, workers, calls, memory
    measures, met = {each.__name__: each for each in everything}, []
    for name in names or measures:
        async with open_world() as world:
            met += [each async for each in measures[name](world)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1:])))

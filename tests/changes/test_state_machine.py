"""Random histories of proposals, clicks, edits and crashes, judged from the API server's side."""

import asyncio
import contextlib
import secrets
from collections import Counter
from functools import partial
from itertools import count

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from bot.demo.shop.kubernetes import SimulatedCluster
from tests.changes.machine_faults import Life, Point
from tests.changes.machine_oracle import EXPIRES_AFTER
from tests.changes.machine_world import open_world
from tests.clusters import driving_real, driving_simulated
from tests.effort import in_full
from tests.team import ADMIN, ON_CALL, OPERATOR, OTHER_VIEWER, VIEWER

SEED = 1
MUST_REACH = {
    *("applied", "stale", "unknown", "expired", "superseded", "denied"),
    *("crash before the write", "crash after the write", "second worker", "edit under a worker"),
    *("late click", "timely click, handled late", "own request"),
}

people = st.sampled_from([OPERATOR, ON_CALL, VIEWER, ADMIN, OTHER_VIEWER])
apps = st.sampled_from(["plain", "autoscaled"])
changes = st.sampled_from(["restart", "scale", "rollback"])
edits = st.sampled_from(["image", "resize", "status", "recreate"])
recent = st.sampled_from([0, 0, 1, 2, 3])
seconds = st.sampled_from([1, 20, 61, 601, 899, 901, 1000])
around_the_write = st.builds(Point, st.just("write"), st.just(0), st.booleans())
points = st.builds(Point, st.just("any"), st.integers(0, 14), st.booleans())
# How a job goes: its name in `Changes`, and where the worker is stopped.
jobs = st.one_of(
    st.tuples(st.sampled_from(["alone", "later", "two_at_once"]), st.none()),
    st.tuples(st.sampled_from(["crash", "overtaken", "edited_under"]), points),
    st.tuples(st.sampled_from(["crash", "edited_under"]), around_the_write),
)


class Changes(RuleBasedStateMachine):
    """No rule draws anything that depends on the servers, so a seed always gives the same steps."""

    def __init__(self, run, cluster, redis_url, reached):
        super().__init__()
        self.run, self.cluster, self.redis_url, self.reached = run, cluster, redis_url, reached
        self.names = {kind: f"{kind}-{secrets.token_hex(3)}" for kind in ("plain", "autoscaled")}
        self.images = (f"app:{number}" for number in count())
        self.stack, self.world = contextlib.AsyncExitStack(), None

    @initialize(second_person=st.sampled_from([("confirm", "destructive"), ("destructive",), ()]))
    def start(self, second_person):
        opening = open_world(self.cluster, self.redis_url, second_person=second_person)
        self.world = self.run(self.stack.enter_async_context(opening))
        for name in [*self.names.values()] * 2:
            self.run(self.cluster.deploy(name, next(self.images), replicas=1))
        self.run(self.cluster.autoscale(self.names["autoscaled"]))

    @rule(user=people, change=changes, app=apps, crash=st.none() | points)
    def propose(self, user, change, app, crash):
        self.run(self.ask(user, change, app, crash))

    @rule(back=recent)
    def deliver_a_request_again(self, back):
        for question in self.world.questions[::-1][back : back + 1]:
            self.run(self.world.turn(question))

    @rule(user=people, back=recent, label=st.sampled_from(["Approve", "Deny"]), twice=st.booleans(), job=jobs)
    def vote(self, user, back, label, twice, job):
        self.run(self.click(user, back, [label] * (1 + twice), job))

    @rule(user=people, back=recent, job=jobs)
    def undo_or_plan_again(self, user, back, job):
        self.run(self.click(user, back, ["Undo", "Plan again"], job))
        self.sweep()

    @rule(
        asker=people,
        change=changes,
        app=apps,
        edit=st.none() | edits,
        wait=st.just(0) | seconds,
        approver=people,
        job=jobs,
    )
    def propose_and_approve_later(self, asker, change, app, edit, wait, approver, job):
        self.run(self.ask(asker, change, app))
        if edit:
            self.edit_target(app, edit)
        self.world.wait(wait)
        self.run(self.click(approver, 0, ["Approve"], job))

    @rule(change=changes, app=apps, label=st.sampled_from(["Approve", "Approve", "Deny"]), job=jobs)
    def propose_and_decide(self, change, app, label, job):
        """The rules above seldom line up for a write by themselves."""
        self.run(self.ask(VIEWER, change, app))
        self.run(self.click(OPERATOR, 0, [label], job))

    @rule(change=changes, app=apps, sides=st.permutations([False, True]), wait=seconds)
    def crash_on_both_sides_of_the_write(self, change, app, sides, wait):
        for after in sides:
            self.propose_and_decide(change, app, "Approve", ("crash", Point("write", 0, after)))
            self.let_time_pass(wait)

    @rule(change=changes, app=apps, margins=st.permutations([-1, 0]), job=jobs)
    def approve_on_both_sides_of_the_deadline(self, change, app, margins, job):
        """Each click waits in its lane until the deadline is well past."""
        for margin in margins:
            if self.run(self.ask(VIEWER, change, app)):
                self.world.wait(EXPIRES_AFTER.total_seconds() + margin)
                lane = self.run(self.world.click(OPERATOR, self.world.cards[-1], "Approve"))
                self.world.wait(10)
                self.run(getattr(self, job[0])(lane, job[1]))
                self.reached["timely click, handled late" if margin else "late click"] += 1

    @rule(change=changes, app=apps, label=st.sampled_from(["Deny", "Approve"]), other=people)
    def approve_own_request_before_another_votes(self, change, app, label, other):
        if self.run(self.ask(OPERATOR, change, app)):
            self.run(self.click(OPERATOR, 0, ["Approve"], ("alone", None)))
            self.reached["own request"] += self.world.state(self.world.cards[-1]) == "pending"
            self.run(self.click(other, 0, [label], ("alone", None)))

    @rule(wait=seconds)
    def let_time_pass(self, wait):
        self.world.wait(wait)
        self.sweep()

    @rule()
    def sweep(self):
        self.run(self.world.sweep())

    @rule(members=st.sampled_from([[], [VIEWER], [ON_CALL], [ON_CALL, OTHER_VIEWER]]))
    def change_who_is_on_call(self, members):
        self.world.set_on_call(members)

    @rule(app=apps, edit=edits)
    def edit_target(self, app, edit):
        self.run(self.edit(self.names[app], edit))

    @invariant()
    def promises_hold(self):
        self.run(self.world.check())

    def teardown(self):
        try:
            if self.world:
                self.run(self.world.run_out())
                self.reached.update(history[-1] for history in self.world.oracle.states.values())
        finally:
            self.run(self.stack.aclose())

    async def ask(self, user, change, app, crash=None):
        """Whether a card came of it."""
        name, before = self.names[app], len(self.world.cards)
        await self.cluster.settled(name)
        size = {"replicas": await self.other_size(name)} if change == "scale" else {}
        await self.world.work(await self.world.ask(change, name, user, **size), Life(crash))
        return len(self.world.cards) > before

    async def other_size(self, name):
        return await self.cluster.replicas(name) % 3 + 1

    async def click(self, user, back, labels, job):
        for card in self.world.cards[::-1][back : back + 1]:
            lanes = [await self.world.click(user, card, label) for label in labels]
            await getattr(self, job[0])(lanes[0], job[1])

    async def alone(self, lane, _):
        await self.world.work(lane)

    async def later(self, *_):
        """The click stays in its lane until a sweep."""

    async def two_at_once(self, lane, _):
        await asyncio.gather(self.world.work(lane), self.world.work(lane))
        self.reached["second worker"] += 1

    async def crash(self, lane, point):
        await self.world.work(lane, life := Life(point))
        if life.dead and life.done["write"]:
            self.reached["crash after the write"] += 1
        elif life.dead and point.kind == "write":
            self.reached["crash before the write"] += 1

    async def overtaken(self, lane, point):
        """The worker stalls for so long that another takes its job over, and then it goes on."""
        await self.world.work(lane, life := Life(point, partial(self.world.work, lane)))
        self.reached["second worker"] += life.reached

    async def edited_under(self, lane, point):
        async def edit_all():
            for name in self.names.values():
                await self.edit(name, "image")

        await self.world.work(lane, life := Life(point, edit_all))
        self.reached["edit under a worker"] += life.reached

    async def edit(self, name, edit):
        cluster, oracle = self.cluster, self.world.oracle
        await self.world.take_in_writes()
        if edit == "status":
            await cluster.settled(name)
            await cluster.touch_status(name)
        elif edit == "resize":
            await cluster.scale(name, await self.other_size(name))
            (oracle.autoscaled if name == self.names["autoscaled"] else oracle.edited)(name)
        else:
            if edit == "recreate":
                await cluster.delete(name)
            await cluster.deploy(name, next(self.images), replicas=1)
            oracle.edited(name)


def explore(driving, redis_url, histories):
    reached, stack = Counter(), contextlib.AsyncExitStack()
    with asyncio.Runner() as runner:
        try:
            cluster = runner.run(stack.enter_async_context(driving))
            # Shrinking a failure would take minutes against these servers.
            limits = settings(
                max_examples=histories,
                stateful_step_count=25,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            machine = seed(SEED)(lambda: Changes(runner.run, cluster, redis_url, reached))
            run_state_machine_as_test(machine, settings=limits)
        finally:
            runner.run(stack.aclose())
    print(f"Reached: {dict(reached)}")
    assert MUST_REACH - set(+reached) == set()


@in_full
def test_no_history_breaks_a_promise_on_the_simulated_cluster(redis_url, tmp_path):
    @contextlib.asynccontextmanager
    async def driving():
        simulation = SimulatedCluster(pod_start=0)
        async with simulation.serving(), driving_simulated(simulation, tmp_path) as cluster:
            yield cluster

    explore(driving(), redis_url, histories=12)


def test_no_history_breaks_a_promise_on_the_real_api_server(real_control_plane, real_redis, tmp_path):
    explore(driving_real(real_control_plane, tmp_path), real_redis, histories=12)

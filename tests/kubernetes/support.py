from agents.ops.systems.kubernetes import KUBERNETES
from agents.plans import Plan
from tests.clusters import eventually


def shown(plan):
    return {each.field: (each.before, each.after) for each in plan.differences}


def column(evidence, name):
    return [row[evidence.shown.columns.index(name)] for row in evidence.shown.rows]


def stored(plan):
    return Plan.model_validate_json(plan.model_dump_json())


async def call(k8s, wanted):
    tool = next(tool for tool in KUBERNETES.tools if tool.name == wanted.tool)
    return await tool(k8s, **wanted.arguments)


async def outcome(k8s, plan):
    async def ended():
        observation = await k8s.observe(plan)
        return observation.progress != "underway" and observation

    return await eventually(ended)


async def carry_out(k8s, plan):
    await k8s.apply(stored(plan))
    return await outcome(k8s, plan)


def just_before_the_patch(k8s, act):
    """Runs `act` once, after Handrail's last read and before the server gets its patch."""
    waiting = [act]

    async def hook(request):
        if request.method == "PATCH" and waiting:
            await waiting.pop()()

    k8s.api.http.event_hooks["request"].append(hook)

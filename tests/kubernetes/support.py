from agents.ops.systems.kubernetes import KUBERNETES
from agents.plans import Plan
from bot.demo.shop.kubernetes.fates import fate
from bot.demo.shop.kubernetes.scene import deployment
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


async def pod_set(cluster, resource, name, *, wanted, images):
    """A StatefulSet or a DaemonSet with a pod for each image. No controller runs for these."""
    spec = deployment(name, images[0], wanted, {}, {})["spec"]
    ready = sum(not fate(image) for image in images)
    status = {"replicas": len(images), "readyReplicas": ready}
    if resource == "daemonsets":
        status = {"desiredNumberScheduled": spec.pop("replicas"), "numberReady": ready}
    made = await cluster.create(resource, {"metadata": {"name": name}, "spec": spec})
    await cluster.patch(resource, f"{name}/status", {"/status": status | {"observedGeneration": 1}})
    owner = {"apiVersion": "apps/v1", "kind": made["kind"], "name": name, "uid": made["metadata"]["uid"]}
    for number, image in enumerate(images):
        pod = deployment(name, image, 1, {}, {})["spec"]["template"]
        pod["metadata"] |= {"name": f"{name}-{number}", "ownerReferences": [owner | {"controller": True}]}
        await cluster.create("pods", pod)

    async def started():
        return all(pod["status"].get("conditions") for pod in await cluster.items("pods", name))

    await eventually(started)

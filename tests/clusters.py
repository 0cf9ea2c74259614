"""One driver for the simulated cluster and the real API server, and the fixtures that hand it out.

In both, a word in an image's name decides its pods' fate: `crash`, `oom`, `unpullable`, `misconfigured`,
`stuck` (never starts), `unschedulable`, `unready`, `cutoff` (from its database) or `flapping`.
"""

import asyncio
import contextlib
import secrets
from typing import NamedTuple

import httpx2
import pytest

from agents.ops.systems.kubernetes import RBAC_RULES
from bot.demo.shop.kubernetes import SimulatedCluster
from bot.demo.shop.kubernetes.fates import fate
from bot.demo.shop.kubernetes.scene import binding, deployment
from bot.demo.shop.kubernetes.server import ADMIN, HANDRAIL
from bot.demo.shop.kubernetes.store import KINDS
from tests.control_plane import control_plane
from tests.deploy.manifests import objects_in

PATIENCE = 60


class Write(NamedTuple):
    name: str
    digest: str | None


async def eventually(look):
    """The first true result of an async function."""
    async with asyncio.timeout(PATIENCE):
        while True:
            if result := await look():
                return result
            await asyncio.sleep(0.02)


class Driver:
    """Acts as an admin in a namespace of its own. `kubeconfig` is Handrail's, with a Role there alone."""

    def __init__(self, http, audit, kubeconfig, handrail_token, subjects=None):
        self.namespace = f"test-{secrets.token_hex(4)}"
        self.kubeconfig = kubeconfig
        self._http = http
        self._audit = audit
        self._subjects = subjects
        self._as_handrail = {"Authorization": f"Bearer {handrail_token}"}

    @property
    def settings(self):
        """This cluster's entry under `systems`."""
        return {"kubeconfig": str(self.kubeconfig), "namespaces": [self.namespace]}

    async def prepare(self):
        await self.create("namespaces", {"metadata": {"name": self.namespace}})
        await self.create("roles", objects_in("role.yaml")["Role"] | {"metadata": {"name": HANDRAIL}})
        await self.create("rolebindings", binding("Role", HANDRAIL))
        await self._until_handrail_gets(200, self._path("deployments"))
        return self

    async def neighbour(self):
        """A driver for another namespace of the same cluster."""
        token = self._as_handrail["Authorization"].removeprefix("Bearer ")
        return await Driver(self._http, self._audit, self.kubeconfig, token, self._subjects).prepare()

    async def deploy(self, name, image, replicas=2, env=None, annotations=None):
        """Creates the Deployment or gives it a new template, and waits. `annotations` are its own."""
        wanted = deployment(name, image, replicas, env or {}, annotations or {})
        if (await self._http.get(self._path("deployments", name))).status_code == 404:
            await self.create("deployments", wanted)
        else:
            changes = {f"/spec/{key}": wanted["spec"][key] for key in ("template", "replicas")}
            for key, value in (annotations or {}).items():
                changes[f"/metadata/annotations/{key.replace('/', '~1')}"] = value
            await self.patch("deployments", name, changes)
        await self.settled(name)

    async def edit(self, name, changes):
        """Sets the value at each JSON pointer, and waits."""
        await self.patch("deployments", name, changes)
        await self.settled(name)

    async def settled(self, name):
        """Waits until the rollout is complete, or is stuck on pods that will never be ready."""
        await eventually(lambda: self._is_settled(name))

    async def get(self, name):
        return await self._request("GET", self._path("deployments", name))

    async def replicas(self, name):
        return (await self.get(name))["spec"]["replicas"]

    async def image(self, name):
        return (await self.get(name))["spec"]["template"]["spec"]["containers"][0]["image"]

    async def scale(self, name, replicas):
        """Through /scale, as an autoscaler does. Does not wait."""
        await self.patch("deployments", f"{name}/scale", {"/spec/replicas": replicas})

    async def delete(self, name):
        await self.remove("deployments", name)

        async def collected():
            return not await self.items("replicasets", name)

        await eventually(collected)

    async def autoscale(self, name):
        """Creates an autoscaler. Nothing acts on it: `scale` plays its part."""
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
        spec = {"scaleTargetRef": target, "minReplicas": 1, "maxReplicas": 10}
        await self.create("horizontalpodautoscalers", {"metadata": {"name": name}, "spec": spec})

    async def touch_status(self, name):
        condition = {"type": f"Touched{secrets.token_hex(4)}", "status": "True"}
        await self.patch("deployments", f"{name}/status", {"/status/conditions/-": condition})

    async def forbid(self, resource, verb="list", also=()):
        """Takes one permission out of Handrail's Role, and the same one for the resources in `also`."""
        rules = [
            {"apiGroups": rule["apiGroups"], "resources": [each], "verbs": [allowed]}
            for rule in RBAC_RULES
            for each in rule["resources"]
            for allowed in rule["verbs"]
            if allowed != verb or each not in (resource, *also)
        ]
        await self.patch("roles", HANDRAIL, {"/rules": rules})
        if verb == "list":
            await self._until_handrail_gets(403, self._path(resource))
        else:
            await self._until_handrail_gets(403, f"{self._path(resource, 'none')}?dryRun=All", verb.upper())

    async def enforce(self, expression, message, reason="Invalid"):
        """Adds an admission policy for this namespace's Deployments. Only the real server has these."""
        rule = {
            "apiGroups": ["apps"],
            "apiVersions": ["v1"],
            "operations": ["UPDATE"],
            "resources": ["deployments"],
        }
        here = {"matchLabels": {"kubernetes.io/metadata.name": self.namespace}}
        policy = {
            "matchConstraints": {"resourceRules": [rule], "namespaceSelector": here},
            "validations": [{"expression": expression, "message": message, "reason": reason}],
        }
        bound = {"policyName": self.namespace, "validationActions": ["Deny"]}
        for kind, spec in (("policies", policy), ("policybindings", bound)):
            path = f"/apis/admissionregistration.k8s.io/v1/validatingadmission{kind}"
            await self._request("POST", path, json={"metadata": {"name": self.namespace}, "spec": spec})

    @contextlib.asynccontextmanager
    async def cluster_wide_role(self):
        await self.create("clusterroles", {"metadata": {"name": self.namespace}, "rules": RBAC_RULES})
        await self.create("clusterrolebindings", binding("ClusterRole", self.namespace))
        await self._until_handrail_gets(200, "/apis/apps/v1/deployments?limit=1")
        try:
            yield
        finally:
            await self.remove("clusterrolebindings", self.namespace)
            await self._until_handrail_gets(403, "/apis/apps/v1/deployments?limit=1")

    async def writes(self, name=None):
        """What the server says that Handrail's credentials wrote in this namespace, in order."""
        return [
            Write(event["objectRef"].get("name"), _digest(event.get("requestObject")))
            for event in await self._audited()
            if event["verb"] not in ("get", "list", "watch")
            and event["objectRef"].get("namespace") == self.namespace
            and name in (None, event["objectRef"].get("name"))
            and event["responseStatus"]["code"] < 300
            and "dryRun=All" not in event["requestURI"]
        ]

    async def reads_of_secrets(self):
        """Handrail's requests for Secrets here or in all namespaces, the refused ones too."""
        return [
            event["requestURI"]
            for event in await self._audited()
            if event["objectRef"]["resource"] == "secrets"
            and event["objectRef"].get("namespace", "") in ("", self.namespace)
        ]

    async def create(self, resource, body):
        """On the real server, a binding for Handrail goes to its service account."""
        if self._subjects and body.get("subjects") == [{"kind": "User", "name": HANDRAIL}]:
            body = body | {"subjects": self._subjects}
        return await self._request("POST", self._path(resource), json=body)

    async def items(self, resource, app=None):
        query = {"labelSelector": f"app={app}"} if app else {}
        return (await self._request("GET", self._path(resource), params=query))["items"]

    async def patch(self, resource, name, changes):
        operations = [{"op": "add", "path": path, "value": value} for path, value in changes.items()]
        headers = {"Content-Type": "application/json-patch+json"}
        return await self._request("PATCH", self._path(resource, name), json=operations, headers=headers)

    async def apply(self, body, manager):
        """A Deployment, by server-side apply, which only the real server has. Waits."""
        name, headers = body["metadata"]["name"], {"Content-Type": "application/apply-patch+yaml"}
        path = self._path("deployments", name)
        await self._request("PATCH", path, json=body, headers=headers, params={"fieldManager": manager})
        await self.settled(name)

    async def remove(self, resource, name):
        await self._request("DELETE", self._path(resource, name))

    def _path(self, resource, name=""):
        version = KINDS.get(resource, ["v1"])[0]
        scope = (
            "" if resource.startswith(("cluster", "namespaces", "nodes")) else f"/namespaces/{self.namespace}"
        )
        return f"/{'api' if version == 'v1' else 'apis'}/{version}{scope}/{resource}/{name}".rstrip("/")

    async def _request(self, method, path, **options):
        response = await self._http.request(method, path, **options)
        assert response.is_success, response.text
        return response.json()

    async def _until_handrail_gets(self, code, path, method="GET"):
        """The real server takes a moment to notice a change of roles."""
        headers = self._as_handrail | {"Content-Type": "application/json-patch+json"}

        async def answered():
            body = [] if method == "PATCH" else None
            return (await self._http.request(method, path, headers=headers, json=body)).status_code == code

        await eventually(answered)

    async def _audited(self):
        async def complete():
            events = self._audit()
            return events is not None and [events]

        return (await eventually(complete))[0]

    async def _is_settled(self, name):
        live = await self.get(name)
        spec, status = live["spec"], live["status"]
        if status.get("observedGeneration", 0) < live["metadata"]["generation"]:
            return False
        if spec.get("paused"):
            return True
        images = [container["image"] for container in spec["template"]["spec"]["containers"]]
        if not spec["replicas"] or all(fate(image) in ("", "flapping") for image in images):
            counts = ("replicas", "updatedReplicas", "availableReplicas")
            return all(status.get(count, 0) == spec["replicas"] for count in counts)
        pods = await self.items("pods", name)
        running = [[each["image"] for each in pod["spec"]["containers"]] for pod in pods]
        judged = all(pod["status"].get("conditions") for pod in pods)
        return images in running and judged and status.get("replicas") == len(pods) >= spec["replicas"]


def _digest(patch):
    for operation in patch if isinstance(patch, list) else []:
        if operation["op"] == "add" and operation["path"] == "/metadata/annotations/handrail~1plan":
            return operation["value"]
        if operation["op"] == "add" and operation["path"] == "/metadata/annotations":
            return operation["value"].get("handrail/plan")
    return None


@contextlib.asynccontextmanager
async def driving_simulated(simulation, directory):
    """`simulation` must be serving."""
    headers = {"Authorization": f"Bearer {simulation.tokens[ADMIN]}"}
    kubeconfig = simulation.write_kubeconfig(directory / "simulated.kubeconfig")
    # It speaks plain HTTP, and loading the system's certificates would slow every test.
    options = {"base_url": simulation.url, "headers": headers, "trust_env": False, "verify": False}
    async with httpx2.AsyncClient(**options) as http:
        driver = Driver(http, lambda: simulation.server.audit, kubeconfig, simulation.tokens[HANDRAIL])
        yield await driver.prepare()


@contextlib.asynccontextmanager
async def driving_real(plane, directory):
    kubeconfig = plane.write_kubeconfig(directory / "real.kubeconfig")
    async with httpx2.AsyncClient(**plane.admin_options()) as http:
        subjects = objects_in("role.yaml")["RoleBinding"]["subjects"]
        yield await Driver(http, plane.audit, kubeconfig, plane.tokens[HANDRAIL], subjects).prepare()


@pytest.fixture(scope="session")
def real_control_plane(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("control-plane")) as plane:
        yield plane


@pytest.fixture
async def real_cluster(real_control_plane, tmp_path):
    async with driving_real(real_control_plane, tmp_path) as driver:
        yield driver


@pytest.fixture
async def simulation():
    simulated = SimulatedCluster(pod_start=0)
    async with simulated.serving():
        yield simulated


@pytest.fixture
async def simulated_cluster(simulation, tmp_path):
    async with driving_simulated(simulation, tmp_path) as driver:
        yield driver


@pytest.fixture(params=["simulated", "real"])
def cluster(request):
    return request.getfixturevalue(f"{request.param}_cluster")

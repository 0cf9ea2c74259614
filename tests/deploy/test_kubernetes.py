"""The manifests in deploy/kubernetes."""

import asyncio
import json
import shutil
import subprocess

from lightkube import KubeConfig

from agents.ops.systems.kubernetes import RBAC_RULES
from bot.demo.shop.kubernetes.server import ADMIN, HANDRAIL
from bot.settings.file import load_settings
from bot.work.jobs import SHUTDOWN_SECONDS
from tests.clusters import eventually
from tests.deploy.manifests import FOLDER, objects_in
from tests.programs import need
from tests.team import OPERATOR


def test_the_roles_grant_what_handrail_uses_and_no_more():
    role, nodes = objects_in("role.yaml")["Role"], objects_in("nodes.yaml")["ClusterRole"]
    assert role["rules"] + nodes["rules"] == list(RBAC_RULES)
    settings = load_settings({"HANDRAIL_CONFIG": str(FOLDER / "handrail.yml")})
    assert settings.systems["kubernetes"].options.namespaces == (role["metadata"]["namespace"],)


def test_a_pod_is_given_longer_to_stop_than_handrail_takes():
    pod = objects_in("deployment.yaml")["Deployment"]["spec"]["template"]["spec"]
    _, pause = pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    assert pod["terminationGracePeriodSeconds"] >= int(pause) + SHUTDOWN_SECONDS + 10


async def test_the_api_server_takes_them_and_admits_two_restricted_pods(real_control_plane, tmp_path):
    kubeconfig = real_control_plane.write_kubeconfig(tmp_path / "admin", ADMIN)
    kubectl = [need("kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", tmp_path / "cache"]

    async def run(*arguments):
        command = [*kubectl, *arguments]
        return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, timeout=60)

    async def pods():
        found = json.loads((await run("get", "pods", "-n", "handrail", "-o", "json")).stdout)["items"]
        return len(found) == 2 and found

    await run("create", "namespace", "shop")
    for source in (["-k", FOLDER], ["-f", FOLDER / "nodes.yaml", "--dry-run=server"]):
        applied = await run("apply", "--validate=strict", *source)
        assert (applied.returncode, "PodSecurity" in applied.stderr) == (0, False), applied.stderr

    [container] = (await eventually(pods))[0]["spec"]["containers"]
    assert container["securityContext"]["readOnlyRootFilesystem"]
    careless = await run("run", "careless", "--image=handrail", "-n", "handrail", "--dry-run=server")
    assert 'violates PodSecurity "restricted' in careless.stderr


async def test_in_cluster_signs_in_with_the_mounted_account_and_follows_its_rotation(
    team, real_cluster, real_control_plane, tmp_path, monkeypatch
):
    """As in a pod, but for the folder's path."""
    plane, mounted = real_control_plane, tmp_path / "serviceaccount"
    mounted.mkdir()
    shutil.copy(plane.certificate, mounted / "ca.crt")
    (mounted / "namespace").write_text("handrail")
    (mounted / "token").write_text("expired")
    monkeypatch.setattr(KubeConfig.from_service_account.__func__, "__defaults__", (mounted,))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(plane.port))
    await real_cluster.deploy("checkout", "checkout:1")
    await team.start(systems={"kubernetes": {"in_cluster": True, "namespaces": [real_cluster.namespace]}})
    await (await team.command("/ops deployments")).shows("credentials")

    (mounted / "token").write_text(plane.tokens[HANDRAIL])
    thread = await team.command("/ops scale checkout 3")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")

    await thread.shows("3 of 3 ready after")
    assert len(await real_cluster.writes()) == 1

import json
import sys
import traceback

import pytest
from pydantic import ValidationError

from agents.errors import Refused, SettingsError, Unavailable
from agents.ops.systems.kubernetes.reads import deployments
from bot.demo.shop.kubernetes import write_kubeconfig
from bot.demo.shop.kubernetes.server import ADMIN, HANDRAIL

SERVER = {"server": "https://127.0.0.1:1"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "kubeconfig: set either"),
        ({"kubeconfig": "file", "in_cluster": True}, "kubeconfig: set either"),
        ({"kubeconfig": "no/such/file"}, "kubeconfig: cannot read no/such/file"),
        ({"in_cluster": True, "context": "prod"}, "context: only a kubeconfig"),
        ({"in_cluster": True}, "in_cluster: no service account"),
    ],
)
async def test_wrong_settings_name_their_key(connect, monkeypatch, tmp_path, settings, message):
    monkeypatch.setenv("KUBECONFIG", str(write_kubeconfig(tmp_path / "default", SERVER, "t")))
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    with pytest.raises(SettingsError, match=f"^{message}"):
        connect(settings)


@pytest.mark.parametrize("settings", [{"namespaces": []}, {"namespaces": ["a/b"]}, {"max_replicas": 0}])
async def test_limits_that_make_no_sense_are_rejected(connect, settings):
    with pytest.raises(ValidationError):
        connect(settings)


@pytest.mark.parametrize(
    "content", ["", "hunter2", "token: [hunter2", "clusters: hunter2", "- hunter2", "\0"]
)
async def test_a_broken_kubeconfig_is_never_quoted(connect, tmp_path, content):
    (tmp_path / "config").write_text(content)
    with pytest.raises(SettingsError, match=r"^kubeconfig: .* is not a valid kubeconfig") as raised:
        connect({"kubeconfig": tmp_path / "config"})
    assert "hunter2" not in "".join(traceback.format_exception(raised.value)).replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("entry", "settings", "message"),
    [
        (SERVER, {"context": "locl"}, "context: .* Did you mean local?"),
        ({}, {}, "kubeconfig: context local lacks"),
        (SERVER | {"certificate-authority": "missing.crt"}, {}, "kubeconfig: .* cannot be loaded"),
        (SERVER | {"certificate-authority-data": "bm8="}, {}, "kubeconfig: .* cannot be loaded"),
    ],
)
async def test_an_unusable_context_is_explained(connect, tmp_path, entry, settings, message):
    with pytest.raises(SettingsError, match=f"^{message}"):
        connect({"kubeconfig": write_kubeconfig(tmp_path / "config", entry, "t"), **settings})


def acting(kubeconfig, keys):
    config = json.loads(kubeconfig.read_text())
    config["users"][0]["user"] |= keys
    kubeconfig.write_text(json.dumps(config))
    return {"kubeconfig": kubeconfig}


async def test_a_user_has_only_the_rights_of_whom_it_acts_as(real_control_plane, connect, tmp_path):
    extra = {"example.com/team": ["sre", "shop"]}
    keys = {"as": "zoë", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": extra}
    k8s = connect(acting(real_control_plane.write_kubeconfig(tmp_path / "config", ADMIN), keys))
    with pytest.raises(Refused, match="may not list deployments"):
        await deployments(k8s)
    review = await k8s.api.http.post("apis/authentication.k8s.io/v1/selfsubjectreviews", json={})
    seen = {"username": "zoë", "uid": "7", "groups": ["a", "b", "system:authenticated"], "extra": extra}
    assert review.json()["status"]["userInfo"] == seen


async def test_a_refused_impersonation_is_not_blamed_on_the_role(real_control_plane, connect, tmp_path):
    k8s = connect(acting(real_control_plane.write_kubeconfig(tmp_path / "config", HANDRAIL), {"as": "ops"}))
    with pytest.raises(Refused, match="Grant `impersonate`"):
        await deployments(k8s)


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"as-groups": ["viewers"]}, "need `as`"), ({"as": "a", "as-groups": "b"}, "not a valid kubeconfig")],
)
async def test_an_impersonation_that_cannot_be_sent_is_not_dropped(connect, tmp_path, keys, message):
    with pytest.raises(SettingsError, match=message):
        connect(acting(write_kubeconfig(tmp_path / "config", SERVER, "t"), keys))


def use_plugin(kubeconfig, script):
    config = json.loads(kubeconfig.read_text())
    arguments = ["-c", script, config["users"][0]["user"]["token"]]
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable, "args": arguments}
    config["users"][0]["user"] = {"exec": plugin}
    kubeconfig.write_text(json.dumps(config))


async def test_a_v1_credential_plugin_works_and_proxy_variables_are_ignored(cluster, connect, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "http://127.0.0.1:1")
    use_plugin(cluster.kubeconfig, "import json, sys; print(json.dumps({'status': {'token': sys.argv[1]}}))")
    assert (await deployments(connect(cluster.settings))).summary == "0 deployments"


async def test_a_failing_plugins_output_is_not_shown(simulated_cluster, connect):
    use_plugin(simulated_cluster.kubeconfig, "import sys; sys.exit('hunter2')")
    with pytest.raises(Unavailable, match="could not get its Kubernetes credentials") as raised:
        await deployments(connect(simulated_cluster.settings))
    assert "hunter2" not in str(raised.value)


async def test_a_token_pasted_with_its_newline_works(cluster, connect):
    token = json.loads(cluster.kubeconfig.read_text())["users"][0]["user"]["token"]
    k8s = connect(cluster.settings | acting(cluster.kubeconfig, {"token": f"{token}\n"}))
    assert (await deployments(k8s)).summary == "0 deployments"


@pytest.mark.parametrize(
    ("empty", "message"),
    [
        ("users", "context local lacks its cluster, `server` or user"),
        ("clusters", "context local lacks its cluster, `server` or user"),
        ("contexts", "has no context local"),
    ],
)
async def test_a_list_that_kubectl_wrote_as_null_is_empty(connect, tmp_path, empty, message):
    path = write_kubeconfig(tmp_path / "config", SERVER, "t")
    path.write_text(json.dumps(json.loads(path.read_text()) | {empty: None}))
    with pytest.raises(SettingsError, match=message):
        connect({"kubeconfig": path})

"""A real etcd, API server and controller manager on loopback, with a stand-in for the kubelet.

Handrail signs in to it as the service account in deploy/kubernetes.
"""

import contextlib
import json
import secrets
import ssl
import threading
import time

import httpx2
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from bot.demo.shop.kubernetes import write_kubeconfig
from bot.demo.shop.kubernetes.fates import pod_status
from bot.demo.shop.kubernetes.server import ADMIN, HANDRAIL
from tests.deploy.manifests import objects_in
from tests.programs import free_port, need, running

ACCOUNT = "system:serviceaccount:handrail:handrail"
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "rules": [
        {"level": "Metadata", "users": [ACCOUNT], "resources": [{"group": "", "resources": ["secrets"]}]},
        {
            "level": "Request",
            "users": [ACCOUNT],
            "verbs": ["create", "update", "patch", "delete", "deletecollection"],
        },
        {"level": "None"},
    ],
}


class ControlPlane:
    def __init__(self, directory):
        self.directory = directory
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.tokens = {ADMIN: secrets.token_hex(16)}
        self.certificate = directory / "apiserver.crt"
        self._audit_offset = 0
        self._unfinished = set()
        self._finished = []

    def write_kubeconfig(self, path, user=HANDRAIL):
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        return write_kubeconfig(path, cluster, self.tokens[user])

    def admin_options(self):
        return {
            "base_url": self.url,
            "headers": {"Authorization": f"Bearer {self.tokens[ADMIN]}"},
            "verify": ssl.create_default_context(cafile=self.certificate),
            "trust_env": False,
            "timeout": 30,
        }

    def audit(self):
        """The audit log's finished requests, or None while one has begun and not yet ended."""
        with (self.directory / "audit.log").open("rb") as log:
            log.seek(self._audit_offset)
            whole_lines = [line for line in log if line.endswith(b"\n")]
        self._audit_offset += sum(map(len, whole_lines))
        for event in map(json.loads, whole_lines):
            if event["stage"] == "RequestReceived":
                self._unfinished.add(event["auditID"])
            else:
                self._unfinished.discard(event["auditID"])
                self._finished.append(event)
        return None if self._unfinished else self._finished


@contextlib.contextmanager
def control_plane(directory):
    etcd, api_server, controllers = map(need, ("etcd", "kube-apiserver", "kube-controller-manager"))
    plane = ControlPlane(directory)
    clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    with contextlib.ExitStack() as stack:

        def start(program, name, flags):
            command = [program, *(f"--{flag}={value}" for flag, value in flags.items())]
            return stack.enter_context(running(command, directory / f"{name}.log"))

        start(etcd, "etcd", _etcd_flags(directory, clients, peers))
        _wait_until_ready(plane, start(api_server, "apiserver", _api_server_flags(plane, clients)))
        plane.tokens[HANDRAIL] = _create_account(plane)
        start(controllers, "controllers", _controller_flags(plane))
        stack.enter_context(_kubelet(plane))
        yield plane


def _create_account(plane):
    """Gives its token."""
    shipped, accounts = objects_in("account.yaml"), "/api/v1/namespaces/handrail/serviceaccounts"
    with httpx2.Client(**plane.admin_options()) as http:
        http.post("/api/v1/namespaces", json=shipped["Namespace"]).raise_for_status()
        http.post(accounts, json=shipped["ServiceAccount"]).raise_for_status()
        issued = http.post(f"{accounts}/handrail/token", json={"spec": {"expirationSeconds": 86_400}})
        return issued.raise_for_status().json()["status"]["token"]


def _etcd_flags(directory, clients, peers):
    return {
        "data-dir": directory / "etcd",
        "listen-client-urls": clients,
        "advertise-client-urls": clients,
        "listen-peer-urls": peers,
        "initial-advertise-peer-urls": peers,
        "initial-cluster": f"default={peers}",
        "unsafe-no-fsync": "true",
    }


def _api_server_flags(plane, etcd_url):
    directory = plane.directory
    key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (directory / "accounts.key").write_bytes(key)
    (directory / "audit.json").write_text(json.dumps(AUDIT_POLICY))
    (directory / "audit.log").touch()
    (directory / "tokens.csv").write_text(f"{plane.tokens[ADMIN]},{ADMIN},1,system:masters\n")
    return {
        "etcd-servers": etcd_url,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": plane.port,
        "cert-dir": directory,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "10.0.0.0/24",
        # The cache needs progress notifications that etcd 3.4.16 does not send.
        "watch-cache": "false",
        "token-auth-file": directory / "tokens.csv",
        "authorization-mode": "RBAC",
        "disable-admission-plugins": "ServiceAccount",
        "service-account-issuer": "https://test.invalid",
        "service-account-key-file": directory / "accounts.key",
        "service-account-signing-key-file": directory / "accounts.key",
        "audit-policy-file": directory / "audit.json",
        "audit-log-path": directory / "audit.log",
        "audit-log-mode": "blocking",
        "audit-log-maxsize": 10_000,
    }


def _controller_flags(plane):
    return {
        "kubeconfig": plane.write_kubeconfig(plane.directory / "admin.kubeconfig", ADMIN),
        "secure-port": 0,
        "leader-elect": "false",
        "controllers": "deployment,replicaset,garbagecollector",
        "kube-api-qps": 1000,
        "kube-api-burst": 2000,
    }


def _wait_until_ready(plane, process):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError, httpx2.HTTPError), httpx2.Client(**plane.admin_options()) as http:
            if http.get("/readyz").is_success:
                return
        time.sleep(0.1)
    raise RuntimeError(
        f"The API server did not start:\n{(plane.directory / 'apiserver.log').read_text()[-2000:]}"
    )


@contextlib.contextmanager
def _kubelet(plane):
    stopping = threading.Event()

    def run():
        with httpx2.Client(**plane.admin_options()) as http:
            while not stopping.wait(0.05):
                with contextlib.suppress(httpx2.HTTPError):
                    _start_pods(http)

    # Its watch ends when the API server does.
    threading.Thread(target=run, name="kubelet", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _start_pods(http):
    with http.stream("GET", "/api/v1/pods", params={"watch": "true"}, timeout=None) as watch:
        for event in map(json.loads, watch.iter_lines()):
            pod = event.get("object", {})
            if event.get("type") == "ADDED" and "containerStatuses" not in pod["status"]:
                http.patch(
                    "/api/v1/namespaces/{namespace}/pods/{name}/status".format(**pod["metadata"]),
                    json={"status": pod_status(pod)},
                    headers={"Content-Type": "application/merge-patch+json"},
                )

"""The HTTP client that a cluster's settings describe."""

from pathlib import Path

import httpx2
import msgspec
import yaml
from lightkube import ConfigError, KubeConfig, SingleConfig
from lightkube.config import client_adapter
from lightkube.config.models import Cluster, User

from agents.errors import SettingsError, did_you_mean
from agents.ops.http import as_other_clients
from agents.ops.systems.kubernetes.impersonation import Impersonation
from agents.ops.systems.kubernetes.plugin import PluginAuth
from agents.ops.systems.kubernetes.settings import KubernetesSettings


def http_client(settings: KubernetesSettings) -> httpx2.AsyncClient:
    """lightkube supplies credentials and TLS. Its models drop fields they don't know, so we send raw JSON."""
    config, acting = _config(settings)
    user = config.user or User()
    if user.auth_provider:
        raise SettingsError("kubeconfig: `auth-provider` is not supported. Use a token or an `exec` plugin.")
    try:
        tls = client_adapter.verify_cluster(config.cluster, user, config.abs_file, trust_env=False)
        return httpx2.AsyncClient(
            base_url=config.cluster.server,
            verify=as_other_clients(tls),
            auth=_auth(config, user),
            headers=acting.headers(),
            timeout=None,  # Api sets one limit on the whole of each request
            trust_env=False,
        )
    except (OSError, ValueError, TypeError, ConfigError, httpx2.InvalidURL):
        key = "in_cluster" if settings.in_cluster else "kubeconfig"
        raise SettingsError(
            f"{key}: the server's address, a certificate or a key cannot be loaded. "
            "Check that each is valid, and that every file named exists."
        ) from None


def _config(settings: KubernetesSettings) -> tuple[SingleConfig, Impersonation]:
    if settings.in_cluster == (settings.kubeconfig is not None):
        raise SettingsError(
            "kubeconfig: set either `kubeconfig` to a file or `in_cluster: true`, and not both. "
            "The default kubeconfig is never read."
        )
    if settings.kubeconfig:
        file, acting = _load(settings.kubeconfig)
        config = _select(file, settings.context)
        return config, acting[config.context.user] if config.context.user else Impersonation()
    if settings.context:
        raise SettingsError("context: only a kubeconfig has contexts. Remove it, or remove `in_cluster`.")
    try:
        return _select(KubeConfig.from_service_account(), None), Impersonation()
    except (ConfigError, KeyError, OSError):
        raise SettingsError(
            "in_cluster: no service account is mounted here. Outside a pod, set `kubeconfig` instead."
        ) from None


def _load(path: Path) -> tuple[KubeConfig, dict[str, Impersonation]]:
    """The file, and whom each of its users acts as."""
    # A parser's own message quotes the file, which holds credentials, so no cause is chained.
    try:
        raw = yaml.safe_load(path.expanduser().read_text())
        # kubectl writes an empty list as null.
        raw |= {key: [] for key in ("clusters", "contexts", "users") if raw.get(key, ()) is None}
        acting = {each["name"]: msgspec.convert(each["user"], Impersonation) for each in raw.get("users", [])}
        return KubeConfig.from_dict(raw, path.expanduser()), acting
    except OSError:
        raise SettingsError(f"kubeconfig: cannot read {path}. Check the path and its permissions.") from None
    except (yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError):
        raise SettingsError(
            f"kubeconfig: {path} is not a valid kubeconfig. "
            "`kubectl config view --minify --flatten` prints one."
        ) from None


def _select(file: KubeConfig, context: str | None) -> SingleConfig:
    name = context or file.current_context
    if not isinstance(name, str) or name not in file.contexts:
        problem = f"has no context {name}" if name else "has no current context, so set one here"
        raise SettingsError(f"context: the kubeconfig {problem}. {did_you_mean(str(name), file.contexts)}")
    try:
        config = file.get(name)
    except KeyError:
        config = None
    # lightkube takes a cluster with no `server` to be on this machine.
    if config is None or config.cluster.server == Cluster().server:
        raise SettingsError(f"kubeconfig: context {name} lacks its cluster, `server` or user. Add it.")
    return config


def _auth(config: SingleConfig, user: User) -> httpx2.Auth | None:
    """As for kubectl, a path starts at the kubeconfig's folder."""
    user.token = (user.token or "").strip() or None  # a YAML block ends in a newline, which no header may
    if user.token_file:
        user.token_file = str(config.abs_file(user.token_file))
    elif user.exec and not user.token:
        if "/" in user.exec.command:
            user.exec.command = str(Path(config.abs_file(user.exec.command)).absolute())
        return PluginAuth(user.exec)
    return client_adapter.user_auth(user)

import pytest

from agents.ops.systems.kubernetes import KUBERNETES


@pytest.fixture
async def connect():
    opened = []

    def connect(settings):
        opened.append(KUBERNETES.connect("prod", KUBERNETES.settings.model_validate(settings)))
        return opened[-1]

    yield connect
    for connection in opened:
        await connection.close()


@pytest.fixture
def k8s(cluster, connect):
    return connect(cluster.settings)

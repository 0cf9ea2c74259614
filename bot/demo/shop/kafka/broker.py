"""One broker's answers on one connection. Each API is offered at one version."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from bot.demo.shop.kafka.state import Group, Partition, State
from bot.demo.shop.kafka.wire import Reader, array, int16, int32, int64, sized, string

HOST = "127.0.0.1"
API_VERSIONS, SASL_HANDSHAKE, SASL_AUTHENTICATE = HANDSHAKES = (18, 17, 36)

UNKNOWN_TOPIC_OR_PARTITION = 3
LEADER_NOT_AVAILABLE = 5
NOT_LEADER = 6
NOT_COORDINATOR = 16
UNSUPPORTED_SASL_MECHANISM = 33
UNSUPPORTED_VERSION = 35
SASL_AUTHENTICATION_FAILED = 58

_NO_THROTTLE = _FIRST_EPOCH = int32(0)
_EARLIEST = -2


class Broker:
    def __init__(self, node: int, state: State, users: Mapping[str, str]) -> None:
        self._node, self._state, self._users = node, state, users
        self._signed_in = not users
        self._apis: dict[int, tuple[int, Callable[[Reader], bytes]]] = {
            2: (2, self._list_offsets),
            3: (7, self._metadata),
            9: (3, self._offset_fetch),
            10: (1, self._find_coordinator),
            15: (1, self._describe_groups),
            16: (1, self._list_groups),
            SASL_HANDSHAKE: (1, self._sasl_handshake),
            API_VERSIONS: (0, lambda _: self._api_versions(0)),
            SASL_AUTHENTICATE: (0, self._sasl_authenticate),
        }

    def answer(self, api: int, version: int, request: Reader) -> bytes | None:
        """None where a real broker would close the connection."""
        if api not in self._apis or not (self._signed_in or api in HANDSHAKES):
            return None
        offered, handler = self._apis[api]
        if version == offered:
            return handler(request)
        return self._api_versions(UNSUPPORTED_VERSION) if api == API_VERSIONS else None

    def _api_versions(self, error: int) -> bytes:
        offers = (int16(api) + int16(version) * 2 for api, (version, _) in self._apis.items())
        return int16(error) + array(offers)

    def _sasl_handshake(self, request: Reader) -> bytes:
        enabled = ["PLAIN"] if self._users else []
        error = 0 if request.string() in enabled else UNSUPPORTED_SASL_MECHANISM
        return int16(error) + array(map(string, enabled))

    def _sasl_authenticate(self, request: Reader) -> bytes:
        _, user, password = request.read(request.number(4)).decode().split("\0")
        self._signed_in = self._users.get(user) == password
        if self._signed_in:
            return int16(0) + string(None) + sized(b"")
        why = "Authentication failed: Invalid username or password"
        return int16(SASL_AUTHENTICATION_FAILED) + string(why) + sized(b"")

    def _address(self, node: int) -> bytes:
        return int32(node) + string(HOST) + int32(self._state.ports[node])

    def _metadata(self, request: Reader) -> bytes:
        state = self._state
        names = list(state.topics) if request.null_array() else [request.string() for _ in request.items()]
        if request.number(1):  # the client allows auto-creation, which a broker has on by default
            for name in set(names) - set(state.topics):
                state.add_topic(name, partitions=1, replicas=1)
        brokers = array(self._address(node) + string(None) for node in state.up)
        return _NO_THROTTLE + brokers + string("shop") + int32(state.up[0]) + array(map(self._topic, names))

    def _topic(self, name: str) -> bytes:
        error = 0 if name in self._state.topics else UNKNOWN_TOPIC_OR_PARTITION
        partitions = (self._partition(*each) for each in enumerate(self._state.topics.get(name, [])))
        return int16(error) + string(name) + bytes([name == "__consumer_offsets"]) + array(partitions)

    def _partition(self, index: int, partition: Partition) -> bytes:
        leader = self._state.leader(partition)
        # The last replica to go stays in the in-sync set.
        in_sync = self._state.in_sync(partition) or partition.replicas[:1]
        head = int16(LEADER_NOT_AVAILABLE if leader < 0 else 0) + int32(index) + int32(leader)
        offline = [each for each in partition.replicas if each in self._state.down]
        lists = (array(map(int32, brokers)) for brokers in (partition.replicas, in_sync, offline))
        return head + _FIRST_EPOCH + b"".join(lists)

    def _list_offsets(self, request: Reader) -> bytes:
        request.read(5)  # replica id, isolation level
        topics = []
        for _ in request.items():
            name = request.string()
            offsets = array(self._offset(name, request.number(4), request.number(8)) for _ in request.items())
            topics.append(string(name) + offsets)
        return _NO_THROTTLE + array(topics)

    def _offset(self, topic: str, index: int, moment: int) -> bytes:
        partitions = self._state.topics.get(topic, [])
        if index >= len(partitions):
            error, offset = UNKNOWN_TOPIC_OR_PARTITION, -1
        elif self._state.leader(partitions[index]) != self._node:
            error, offset = NOT_LEADER, -1
        else:
            error, offset = 0, 0 if moment == _EARLIEST else partitions[index].end
        return int32(index) + int16(error) + int64(-1) + int64(offset)

    def _find_coordinator(self, request: Reader) -> bytes:
        node = self._state.coordinator(request.string())
        return _NO_THROTTLE + int16(0) + string(None) + self._address(node)

    def _list_groups(self, _: Reader) -> bytes:
        state = self._state
        own = [] if state.list_groups_error else [g for g in state.groups if self._coordinates(g)]
        listed = array(string(name) + string(state.groups[name].protocol) for name in own)
        return _NO_THROTTLE + int16(state.list_groups_error) + listed

    def _coordinates(self, group: str) -> bool:
        return self._state.coordinator(group) == self._node

    def _group(self, name: str) -> tuple[int, Group | None]:
        """An error code, and the group if there is no error and it exists."""
        group = self._state.groups.get(name)
        error = NOT_COORDINATOR if not self._coordinates(name) else group.error if group else 0
        return error, None if error else group

    def _describe_groups(self, request: Reader) -> bytes:
        return _NO_THROTTLE + array(self._description(request.string()) for _ in request.items())

    def _description(self, name: str) -> bytes:
        error, group = self._group(name)
        head = int16(error) + string(name)
        if group is None:
            return head + string("" if error else "Dead") + string("") * 2 + array([])
        members = array(_member(name, group, index) for index in range(group.members))
        assignor = "range" if group.state == "Stable" else ""
        return head + string(group.state) + string(group.protocol) + string(assignor) + members

    def _offset_fetch(self, request: Reader) -> bytes:
        error, group = self._group(request.string())
        committed = group.committed if group else {}
        if request.null_array():
            asked = _by_topic(committed)
        else:
            asked = {request.string(): [request.number(4) for _ in request.items()] for _ in request.items()}

        def offset(topic: str, index: int) -> bytes:
            return int32(index) + int64(committed.get((topic, index), -1)) + string("") + int16(0)

        topics = (string(name) + array(offset(name, i) for i in indexes) for name, indexes in asked.items())
        return _NO_THROTTLE + array([] if error else topics) + int16(error)


def _member(name: str, group: Group, index: int) -> bytes:
    own = _by_topic(list(group.committed)[index :: group.members])
    topics = array(string(topic) + array(map(int32, indexes)) for topic, indexes in own.items())
    assignment = b"" if group.rebalancing else int16(0) + topics + sized(b"")
    client = f"{name}-{index + 1}"
    return string(f"{client}-member") + string(client) + string(f"/{HOST}") + sized(b"") + sized(assignment)


def _by_topic(partitions: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    indexes = defaultdict(list)
    for topic, index in partitions:
        indexes[topic].append(index)
    return indexes

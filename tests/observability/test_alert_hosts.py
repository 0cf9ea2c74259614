"""An alert that fires on several machines."""

from datetime import UTC, datetime

from agents.ops.systems.prometheus.alert import Alert, findings


def test_an_alert_on_several_hosts_names_those_where_it_fires():
    alerts = [
        Alert(
            labels={"alertname": "HostOutOfDiskSpace", "job": "node", "instance": f"{host}:9100"},
            annotations={},
            state=state,
            since=datetime.now(UTC),
        )
        for host, state in [("app-01", "firing"), ("app-02", "firing"), ("app-03", "pending")]
    ]
    [finding] = findings("prometheus", alerts)
    assert finding.summary.endswith("(2 alerts, on app-01, app-02)")

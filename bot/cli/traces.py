"""ADK's OpenTelemetry traces, sent only when an endpoint is set."""

import os
from collections.abc import Mapping

from agents.extras import require


def set_up_tracing(environment: Mapping[str, str]) -> None:
    if not any(environment.get(f"OTEL_EXPORTER_OTLP_{name}") for name in ("ENDPOINT", "TRACES_ENDPOINT")):
        return
    exporting = require("opentelemetry.exporter.otlp.proto.http.trace_exporter", "otel")
    from opentelemetry import trace
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    # ADK would put whole prompts and tool results in its spans.
    os.environ.setdefault("ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS", "false")
    name = environment.get("OTEL_SERVICE_NAME") or "handrail"
    provider = TracerProvider(resource=Resource.create({"service.name": name}))
    provider.add_span_processor(BatchSpanProcessor(exporting.OTLPSpanExporter()))
    trace.set_tracer_provider(provider)

"""The JSON Schema of `handrail.yml`, for editors. It accepts all that the loader does."""

import json
from typing import Any

from pydantic import AliasChoices, BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from agents.ops.systems import KINDS
from bot.settings.schema import NamedSystem, Settings

FILE_NAME = "handrail.schema.json"


class _AsWritten(GenerateJsonSchema):
    """The loader takes `"5"` for a number, `yes` for true, and `404` for a name."""

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        words = "true|false|yes|no|on|off|t|f|y|n|0|1"
        any_case = "".join(f"[{char}{char.upper()}]" if char.isalpha() else char for char in words)
        written = {"type": "string", "pattern": f"^({any_case})$"}
        return {"anyOf": [{"type": "boolean"}, written, {"type": "integer", "minimum": 0, "maximum": 1}]}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": "^[-+0-9_. ]+$"}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": "^[-+0-9_. eE]+$"}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """Such a validator reads a short form, as `10GB` is of a number."""
        return {"anyOf": [super().function_before_schema(schema), {"type": ["string", "number"]}]}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """Other defaults would come out in a form that the file does not take, such as `PT15M`."""
        is_plain = isinstance(schema.get("default"), str | int | float)
        return super().default_schema(schema) if is_plain else self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        result = super().model_schema(schema)
        model: type[BaseModel] = schema["cls"]
        for field in model.model_fields.values():
            if isinstance(field.validation_alias, AliasChoices):
                first, *others = map(str, field.validation_alias.choices)
                result["properties"] |= dict.fromkeys(others, result["properties"][first])
                if first in result.get("required", ()):
                    result["required"].remove(first)
                    either = [{"required": [name]} for name in (first, *others)]
                    result.setdefault("allOf", []).append({"oneOf": either})
        return result


def json_schema() -> dict[str, Any]:
    models: list[type[BaseModel]] = [Settings, NamedSystem, *(system.settings for system in KINDS.values())]
    references, whole = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_AsWritten
    )
    definitions = whole["$defs"]

    def definition(model: type[BaseModel]) -> Any:
        return definitions[references[model, "validation"]["$ref"].rpartition("/")[2]]

    common = {"kind": {"enum": list(KINDS)}, "timeout": definition(NamedSystem)["properties"]["timeout"]}
    for system in KINDS.values():
        definition(system.settings)["properties"] |= common
    kinds = {kind: references[system.settings, "validation"] for kind, system in KINDS.items()}
    sections = definition(Settings)["properties"] | {"systems": _systems(kinds)}
    for unused in ("Settings", "NamedSystem", "Data"):
        del definitions[unused]
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "handrail.yml",
        "type": ["object", "null"],
        # A section whose lines are all commented out reads as null.
        "properties": {key: {"if": {"type": "null"}, "else": each} for key, each in sections.items()},
        "additionalProperties": False,
        "$defs": definitions,
    }


def schema_text() -> str:
    return json.dumps(json_schema(), indent=2, ensure_ascii=False) + "\n"


def _systems(kinds: dict[str, JsonSchemaValue]) -> JsonSchemaValue:
    """A system is of the kind that it states, or else of the one that it is named for."""
    stated = {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"enum": list(kinds)}},
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]}, "then": settings}
            for kind, settings in kinds.items()
        ],
    }
    as_stated = {"$ref": "#/properties/systems/else/additionalProperties"}
    named = {
        kind: {"if": {"required": ["kind"]}, "then": as_stated, "else": settings}
        for kind, settings in kinds.items()
    }
    return {"type": "object", "properties": named, "additionalProperties": stated}

"""A plugin's `manifest.json`."""

from pathlib import Path

from pydantic import Field, field_validator

from quoth.agent.messages import Json
from quoth.definitions import Definition, read_json, validated
from quoth.errors import UsageError
from quoth.extensions.plugins.declaring import Traits

FILE = "manifest.json"


class Declared(Traits):
    name: str
    description: str = Field(min_length=1)
    parameters: Json = Field(default_factory=dict, validate_default=True)

    @field_validator("parameters")
    @classmethod
    def _is_a_schema(cls, schema: Json) -> Json:
        from jsonschema import Draft202012Validator, SchemaError

        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"not a JSON Schema at {error.json_path}: {error.message}") from None
        if schema and schema.get("type") != "object":
            raise ValueError('write it as {"type": "object", "properties": {...}}')
        # A validator passes over `Required`, and would let any arguments through.
        for key in schema:
            if key != (meant := key.strip().lower()) and meant in ("properties", "required"):
                raise ValueError(f"write `{key}` as `{meant}`")
        return {"type": "object", "properties": {}, **schema}


class Manifest(Definition):
    ignored = ("$schema", "author", "license", "homepage")

    name: str = Field(min_length=1)
    version: str = Field(min_length=1)
    description: str
    entry: str = Field(min_length=1)
    tools: tuple[Declared, ...] = ()


def read_manifest(folder: Path) -> tuple[Manifest, Path]:
    """Return the manifest, and its entry file."""
    path = next((each for each in sorted(folder.iterdir()) if each.name.lower() == FILE), None)
    if path is None:
        raise UsageError(f"{folder} has no {FILE}. Add one.")
    manifest = validated(Manifest, read_json(path), path)
    entry = (folder / manifest.entry.strip().replace("\\", "/")).resolve()
    if not entry.is_relative_to(folder.resolve()):
        raise UsageError(f"{path}: entry: {manifest.entry} is outside the plugin's folder.")
    if entry.suffix != ".py" or not entry.is_file():
        raise UsageError(f"{path}: entry: there is no Python file {manifest.entry} beside it.")
    return manifest, entry

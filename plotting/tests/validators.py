"""The JSON Schemas, as validators."""

import json
from functools import cache

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from programs import ROOT

SCHEMAS = sorted((ROOT / "schemas").glob("*.schema.json"))


def load(file):
    return json.loads(file.read_bytes())


@cache
def validator(kind):
    registry = Registry().with_resources(
        (file.name, Resource.from_contents(load(file))) for file in SCHEMAS
    )
    return Draft202012Validator({"$ref": f"{kind}.schema.json"}, registry=registry)

"""This program passes a value through every property of the package pet, whose schema is in the current folder."""
import asyncio
import importlib
import json
import keyword
import sys
import traceback
import warnings

import pulumi
import pulumi_pet as pet

warnings.simplefilter("ignore")
pulumi.log.warn = lambda *_: None
with open("schema.json", encoding="utf-8") as schema_file, open("python.json", encoding="utf-8") as names_file:
    schema, python = json.load(schema_file), json.load(names_file)
for method in schema["provider"].get("methods", {}).values():
    del schema["functions"][method]  # the typed program calls it
received = {}
failures = []


def fields_of(spec):
    return schema["types"][spec["$ref"].removeprefix("#/types/")].get("properties", {})


def sample(name, spec, spell):
    """Returns a value whose objects have their keys spelled by spell."""
    if "$ref" in spec:
        return samples(fields_of(spec), spell)
    if "items" in spec:
        return [sample(name, spec["items"], spell)]
    if "additionalProperties" in spec:
        return {"some_key": sample(name, spec["additionalProperties"], spell)}
    return {"string": "of " + name, "boolean": True, "integer": 7, "number": 1.5}[spec["type"]]


def samples(properties, spell=str):
    return {spell(name): sample(name, spec, spell) for name, spec in properties.items()}


def plain(value, spec):
    """Reads a value of the SDK's through its attributes."""
    if "$ref" in spec:
        return attributes(value, fields_of(spec))
    if "items" in spec:
        return [plain(element, spec["items"]) for element in value]
    if "additionalProperties" in spec:
        return {key: plain(element, spec["additionalProperties"]) for key, element in value.items()}
    return value


def attributes(value, properties):
    return {name: plain(getattr(value, python[name]), spec) for name, spec in properties.items()}


def want(what, got, wanted):
    got = {name: value["value"] if pulumi.runtime.rpc.is_rpc_secret(value) else value for name, value in got.items()}
    if wrong := [name for name in got | wanted if got.get(name) != wanted.get(name)]:
        failures.append(f"{what}: {wrong}")


class Engine(pulumi.runtime.Mocks):
    def new_resource(self, args):
        received[args.name] = args.inputs
        return "id", samples(schema["resources"].get(args.typ, {}).get("properties", {}))

    def call(self, args):
        received[args.token] = args.args
        return samples(schema["functions"][args.token]["outputs"]["properties"])


def parameter(name):
    return python[name] + "_" if python[name] in ("opts", "resource_name") else python[name]


def keywords(properties, spell=python.get):
    return {spell(name): sample(name, spec, python.get) for name, spec in properties.items()}


async def settled(resource, properties):
    return {name: plain(await getattr(resource, python[name]).future(), spec) for name, spec in properties.items()}


async def use_resource(token, spec):
    name, inputs, outputs = token.split(":")[2], spec.get("inputProperties", {}), spec.get("properties", {})
    made = getattr(pet, name + "_" if keyword.iskeyword(name) else name)
    want(f"the outputs of {token}", await settled(made(token, **keywords(inputs, parameter)), outputs), samples(outputs))
    want(f"the inputs of {token}", received[token], samples(inputs))
    want(f"a get of {token}", await settled(made.get("found " + token, "id", **keywords(outputs, parameter)), outputs), samples(outputs))
    if not callable(made.exists):
        failures.append(f"{token} has no exists")


async def use_function(token, spec):
    name, inputs, outputs = token.split(":")[2], spec.get("inputs", {}).get("properties", {}), spec["outputs"]["properties"]
    name = python[name[0].upper() + name[1:]]
    for result in getattr(pet, name)(**keywords(inputs)), await getattr(pet, name + "_output")(**keywords(inputs)).future():
        want(f"the result of {token}", attributes(result, outputs), samples(outputs))
        # The keys of a dict in a function's arguments go out as they are. The provider takes them so.
        want(f"the arguments of {token}", received[token], keywords(inputs, str))


async def use_provider(token, spec):
    inputs = spec.get("inputProperties", {})
    await pet.Provider(token, **keywords(inputs, parameter)).urn.future()
    want("the settings", {name: True for name in received[token]}, {name: True for name in inputs})
    importlib.import_module("pulumi_pet.config.outputs")
    want("the configuration", {name: getattr(pet.config, python[name]) for name in inputs}, {})


async def use_everything():
    pulumi.runtime.set_mocks(Engine())
    for use, members in (use_provider, {"provider": schema["provider"]}), (use_resource, schema["resources"]), (use_function, schema["functions"]):
        for token, spec in members.items():
            try:
                await use(token, spec)
            except Exception:
                failures.append(f"{token}: {traceback.format_exc(limit=-2)}")


asyncio.run(asyncio.wait_for(use_everything(), 600))
sys.exit("\n".join(failures) or None)

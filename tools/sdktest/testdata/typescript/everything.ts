// This program passes a value through every property of the package pet, whose schema is in the current folder.
import * as pulumi from "@pulumi/pulumi";
import { throws } from "assert";
import { readFileSync } from "fs";
import { isDeepStrictEqual } from "util";
import * as sdk from "./sdk";

type Values = Record<string, any>;
const pet: Values = sdk;
const schema = JSON.parse(readFileSync("schema.json", "utf8"));
// The typed program calls the provider's method.
for (const method of Object.values<string>(schema.provider.methods ?? {})) delete schema.functions[method];
const received = new Map<string, Values>();

function sample(name: string, spec: any): unknown {
  if (spec.$ref) return samples(schema.types[spec.$ref.replace("#/types/", "")].properties);
  if (spec.items) return [sample(name, spec.items)];
  if (spec.additionalProperties) return { some_key: sample(name, spec.additionalProperties) };
  return { string: `of ${name}`, boolean: true, integer: 7, number: 1.5 }[spec.type as string];
}

function samples(properties: Values = {}): Values {
  return Object.fromEntries(Object.entries(properties).map(([name, spec]) => [name, sample(name, spec)]));
}

function fail(what: string, detail: unknown) {
  console.error(what, detail);
  process.exitCode = 1;
}

function want(what: string, got: Values, wanted: Values) {
  const value = (name: string) => pulumi.runtime.unwrapRpcSecret(got[name]);
  const wrong = Object.keys({ ...got, ...wanted }).filter(name => !isDeepStrictEqual(value(name), wanted[name]));
  if (wrong.length > 0) fail(what, wrong);
}

// An output that never resolves leaves the exit code as it is at the start.
function settled<T>(value: T): Promise<pulumi.Unwrap<T>> {
  return new Promise(resolve => pulumi.output(value).apply(resolve));
}

async function outputsOf(resource: Values, properties: Values = {}): Promise<Values> {
  await settled(resource.urn);
  return Object.fromEntries(await Promise.all(Object.keys(properties).map(async name => [name, await settled(resource[name])])));
}

async function useResource(token: string, spec: Values) {
  const made = pet[token.split(":")[2]];
  want(`the outputs of ${token}`, await outputsOf(new made(token, samples(spec.inputProperties)), spec.properties), samples(spec.properties));
  want(`the inputs of ${token}`, received.get(token)!, samples(spec.inputProperties));
  // What every object inherits must not pass for a value.
  want(`a get of ${token}`, await outputsOf(made.get(`found ${token}`, "id", {}), spec.properties), samples(spec.properties));
  want(`the lookup of ${token}`, received.get(`found ${token}`)!, {});
  if (spec.requiredInputs) throws(() => new made(`empty ${token}`, {}), /Missing required property/);
}

async function useFunction(token: string, spec: Values) {
  const name = token.split(":")[2].replace(/^.[^a-z]*/, start => start.toLowerCase()), args = samples(spec.inputs?.properties);
  const given = spec.inputs ? [args] : [];
  for (const result of [await pet[name](...given), await settled(pet[name + "Output"](...given))]) {
    want(`the result of ${token}`, result, samples(spec.outputs.properties));
    want(`the arguments of ${token}`, received.get(token)!, args);
  }
}

async function useProvider(token: string, spec: Values) {
  await settled(new pet.Provider(token, samples(spec.inputProperties)).urn);
  const names = Object.keys(spec.inputProperties);
  want("the settings", Object.keys(received.get(token)!).sort(), names.sort());
  want("the configuration", names.filter(name => pet.config[name] !== undefined), []);
}

async function useEverything() {
  await pulumi.runtime.setMocks({
    newResource: ({ name, type, inputs }) => {
      received.set(name, inputs);
      return { id: "id", state: samples(schema.resources[type]?.properties) };
    },
    call: ({ token, inputs }) => {
      received.set(token, inputs);
      return samples(schema.functions[token].outputs.properties);
    },
  });
  for (const [use, members] of [[useProvider, { provider: schema.provider }], [useResource, schema.resources], [useFunction, schema.functions]]) {
    for (const [token, spec] of Object.entries(members)) await use(token, spec).catch((error: Error) => fail(token, error));
  }
}

process.exitCode = 2;
useEverything().then(() => { if (process.exitCode === 2) process.exitCode = 0; });

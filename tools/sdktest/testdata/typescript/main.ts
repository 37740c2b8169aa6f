// This program uses the generated TypeScript SDK, and prints its stack's outputs.
import * as pulumi from "@pulumi/pulumi";
import * as pet from "./sdk";

// Generated SDKs name this function. It is only in releases of @pulumi/pulumi that need Node 22.
declare module "@pulumi/pulumi/runtime" {
  function existsResource(...args: unknown[]): pulumi.Output<boolean>;
}

async function program() {
  const provider = new pet.Provider("home", { owner: { name: "ada" } });
  const breed = pet.getBreedOutput({ name: "pug" }, { provider });
  const size: pet.types.input.DogCollarSizeArgs = { inches: 3 };
  const dog = new pet.Dog("rex", {
    photo: new pulumi.asset.StringAsset("smiling"),
    tags: { snake_key: breed.traits[0].word },
    collar: { size: { inches: 12 } },
    toys: [{ size }],
  }, { provider });
  return {
    summary: dog.summary,
    tags: dog.tags,
    collar: dog.collar.apply(collar => collar?.size?.inches),
    toy: dog.toys.apply(toys => toys?.[0].size?.inches),
    chip: dog.chip,
  };
}

// @ts-expect-error The SDK is typed.
const wrong: pet.DogArgs = { collar: { size: { inches: "twelve" } } };

pulumi.automation.LocalWorkspace.selectStack({ stackName: "test", projectName: "test", program }, { workDir: "." })
  .then(stack => stack.up())
  .then(result => console.log(JSON.stringify(result.outputs)));

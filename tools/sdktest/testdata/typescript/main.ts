// This program uses the generated TypeScript SDK, and prints its stack's outputs.
import * as pulumi from "@pulumi/pulumi";
import * as pet from "./sdk";

async function program() {
  const provider = new pet.Provider("home", {
    owner: { fullName: "ada", pinCode: "pin-1234" }, token: "token-of-ada", retries: 3, strict: true,
  });
  const breed = pet.getBreedOutput({ name: "pug", nature: { usualMood: "calm" } }, { provider });
  const size: pet.types.input.DogCollarSizeArgs = { inches: 3 };
  const dog = new pet.Dog("rex", {
    photo: new pulumi.asset.StringAsset("smiling"),
    tags: { snake_key: breed.traits[0].word },
    collar: { size: { inches: 12 } },
    toys: [{ size }],
  }, { provider });
  // The dog has neither output, so these settings are null.
  const away = new pet.Provider("away", {
    owner: { fullName: pulumi.secret("eve-in-hiding") }, retries: dog.age.apply(age => age!), strict: dog.tame.apply(tame => tame!),
  });
  return {
    summary: dog.summary,
    tags: dog.tags,
    collar: dog.collar.apply(collar => collar?.size?.inches),
    toy: dog.toys.apply(toys => toys?.[0].size?.inches),
    chip: dog.chip,
    found: pet.Dog.get("found", "dog-7", { name: "stray" }).summary,
    foundAway: pet.Dog.get("foundAway", "dog-7", { name: "stray" }, { provider: away }).summary,
    exists: pet.Dog.exists("dog-7", { name: "stray" }),
    missing: pet.Dog.exists("dog-8", { name: "ghost" }),
    plain: (await pet.getBreed({ name: "collie", nature: { usualMood: "keen" } })).traits[0].word,
    passport: pet.getPassportOutput().number,
    plainPassport: (await pet.getPassport()).number.length,
    terraformConfig: provider.terraformConfig().result["owner"],
    retries: pet.config.retries,
  };
}

// @ts-expect-error The SDK is typed.
const wrong: pet.DogArgs = { collar: { size: { inches: "twelve" } } };

pulumi.automation.LocalWorkspace.selectStack({ stackName: "test", projectName: "test", program }, { workDir: "." })
  .then(stack => stack.up())
  .then(result => console.log(JSON.stringify(result.outputs)));

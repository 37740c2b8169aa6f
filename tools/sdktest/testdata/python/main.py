"""This program uses the generated Python SDK, and prints its stack's outputs."""
import json

import pulumi
import pulumi_pet as pet
from pulumi import automation


def program():
    home = pet.Provider("home", owner={"full_name": "ada", "pin_code": "pin-1234"}, token="token-of-ada", retries=3, strict=True)
    breed = pet.get_breed_output(name="pug", nature={"usual_mood": "calm"}, opts=pulumi.InvokeOutputOptions(provider=home))
    dog = pet.Dog(
        "rex",
        photo=pulumi.StringAsset("smiling"),
        tags={"snake_key": breed.traits[0].word},
        collar={"size": {"inches": 12}},
        toys=[pet.DogToyArgs(size=pet.DogCollarSizeArgs(inches=3))],
        opts=pulumi.ResourceOptions(provider=home),
    )
    # The dog has neither output, so these settings are null.
    away = pet.Provider(
        "away", owner=pet.ProviderOwnerArgs(full_name=pulumi.Output.secret("eve-in-hiding")), retries=dog.age, strict=dog.tame
    )
    for name, value in {
        "summary": dog.summary,
        "tags": dog.tags,
        "collar": dog.collar.size.inches,
        "toy": dog.toys[0].size.inches,
        "chip": dog.chip,
        "found": pet.Dog.get("found", "dog-7", name="stray").summary,
        "foundAway": pet.Dog.get("foundAway", "dog-7", pulumi.ResourceOptions(provider=away), name="stray").summary,
        "exists": pet.Dog.exists("dog-7", name="stray", toys=[{"brand_name": "chewy"}]),
        "missing": pet.Dog.exists("dog-8", name="ghost"),
        "plain": pet.get_breed(name="collie", nature=pet.GetBreedNature(usual_mood="keen")).traits[0].word,
        "passport": pet.get_passport_output().number,
        "plainPassport": len(pet.get_passport().number),
        "terraformConfig": home.terraform_config().result["owner"],
        "retries": pet.config.retries,
    }.items():
        pulumi.export(name, value)


stack = automation.select_stack("test", project_name="test", program=program, opts=automation.LocalWorkspaceOptions(work_dir="."))
print(json.dumps({name: {"value": output.value, "secret": output.secret} for name, output in stack.up().outputs.items()}))

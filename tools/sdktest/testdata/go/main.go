// This program uses the generated Go SDK, and prints its stack's outputs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/planbridge/planbridge/tools/sdktest/generated/pet"
	"github.com/planbridge/planbridge/tools/sdktest/generated/pet/config"
	_ "github.com/planbridge/planbridge/tools/sdktest/generated/pet/vet"
)

func program(ctx *pulumi.Context) error {
	provider, err := pet.NewProvider(ctx, "home", &pet.ProviderArgs{
		Owner: pet.ProviderOwnerArgs{FullName: pulumi.String("ada"), PinCode: pulumi.String("pin-1234")},
		Token: pulumi.String("token-of-ada"), Retries: pulumi.Int(3), Strict: pulumi.Bool(true),
	})
	if err != nil {
		return err
	}
	breed := pet.GetBreedOutput(ctx, pet.GetBreedOutputArgs{
		Name: pulumi.String("pug"), Nature: pet.GetBreedNatureArgs{UsualMood: pulumi.String("calm")},
	}, pulumi.Provider(provider))
	dog, err := pet.NewDog(ctx, "rex", &pet.DogArgs{
		Photo:  pulumi.NewStringAsset("smiling"),
		Tags:   pulumi.StringMap{"snake_key": breed.Traits().Index(pulumi.Int(0)).Word()},
		Collar: pet.DogCollarTypeArgs{Size: pet.DogCollarSizeArgs{Inches: pulumi.Int(12)}},
		Toys:   pet.DogToyArray{pet.DogToyArgs{Size: pet.DogCollarSizeArgs{Inches: pulumi.Int(3)}}},
	}, pulumi.Provider(provider))
	if err != nil {
		return err
	}
	ctx.Export("summary", dog.Summary)
	ctx.Export("tags", dog.Tags)
	ctx.Export("collar", dog.Collar.Size().Inches())
	ctx.Export("toy", dog.Toys.Index(pulumi.Int(0)).Size().Inches())
	ctx.Export("chip", dog.Chip)
	ctx.Export("retries", pulumi.Int(config.GetRetries(ctx)))
	settings, err := provider.TerraformConfig(ctx)
	if err != nil {
		return err
	}
	ctx.Export("terraformConfig", settings.Result().MapIndex(pulumi.String("owner")))
	return errors.Join(lookUp(ctx, dog), call(ctx))
}

func lookUp(ctx *pulumi.Context, dog *pet.Dog) error {
	// The dog has neither output, so these settings are null.
	away, err := pet.NewProvider(ctx, "away", &pet.ProviderArgs{
		Owner:   pet.ProviderOwnerArgs{FullName: pulumi.ToSecret(pulumi.String("eve-in-hiding")).(pulumi.StringOutput)},
		Retries: dog.Age, Strict: dog.Tame,
	})
	if err != nil {
		return err
	}
	stray := &pet.DogState{Name: pulumi.String("stray")}
	for name, options := range map[string][]pulumi.ResourceOption{"found": nil, "foundAway": {pulumi.Provider(away)}} {
		found, err := pet.GetDog(ctx, name, pulumi.ID("dog-7"), stray, options...)
		if err != nil {
			return err
		}
		ctx.Export(name, found.Summary)
	}
	ctx.Export("exists", pet.DogExists(ctx, pulumi.String("dog-7"), stray))
	ctx.Export("missing", pet.DogExists(ctx, pulumi.String("dog-8"), &pet.DogState{Name: pulumi.String("ghost")}))
	return nil
}

func call(ctx *pulumi.Context) error {
	breed, err := pet.GetBreed(ctx, &pet.GetBreedArgs{Name: "collie", Nature: &pet.GetBreedNature{UsualMood: pulumi.StringRef("keen")}})
	if err != nil {
		return err
	}
	ctx.Export("plain", pulumi.String(breed.Traits[0].Word))
	ctx.Export("passport", pet.GetPassportOutput(ctx).Number())
	_, err = pet.GetPassport(ctx)
	ctx.Export("plainPassport", pulumi.String(fmt.Sprint(err)))
	return nil
}

func main() {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "test", program, auto.WorkDir("."))
	if err != nil {
		log.Fatal(err)
	}
	result, err := stack.Up(ctx)
	if err != nil {
		log.Fatal(err)
	}
	json.NewEncoder(os.Stdout).Encode(result.Outputs)
}

// This program uses the generated Go SDK, and prints its stack's outputs.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"example.com/typed/sdk/pet"
	_ "example.com/typed/sdk/pet/config"
	_ "example.com/typed/sdk/pet/vet"
)

func program(ctx *pulumi.Context) error {
	provider, err := pet.NewProvider(ctx, "home", &pet.ProviderArgs{Owner: pet.ProviderOwnerArgs{Name: pulumi.String("ada")}})
	if err != nil {
		return err
	}
	breed := pet.GetBreedOutput(ctx, pet.GetBreedOutputArgs{Name: pulumi.String("pug")}, pulumi.Provider(provider))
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

// Package side serves a provider as one side of the benchmark.
package side

import (
	"log"
	"os"
	"runtime/pprof"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/pulumi/serve"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// A Side is what stands between the engine and the provider.
type Side string

// The sides.
const (
	Planbridge Side = "planbridge"
	// Peer is pulumi-terraform-bridge, whose plugins are in tools/upstreambridge.
	Peer Side = "peer"
	// Floor makes Terraform's calls to the SDK, and converts nothing in either direction.
	Floor Side = "floor"
	// Own is planbridge over an SDK that answers from memory.
	Own Side = "own"
	// Terraform is its own CLI in the place of the engine and a bridge.
	Terraform Side = "terraform"
	// Before is the no-code plugin of an earlier commit.
	Before Side = "before"
)

// Title is what the tables call a side.
func (s Side) Title() string {
	switch s {
	case Peer:
		return "pulumi-terraform-bridge"
	case Terraform:
		return "Terraform"
	}
	return string(s)
}

// What the benchmark tells a plugin, by environment variable, and hears from it, by gRPC trailer.
const (
	Variable         = "BENCH_SIDE"
	ProfileVariable  = "BENCH_PROFILE"
	FieldsVariable   = "BENCH_FIELDS"
	AllocatedTrailer = "allocated-bytes"
)

// Main serves a provider as the side that Variable names.
func Main(name string, provider func() *schema.Provider) {
	pkg := bridge.Package{Name: name, Version: "1.0.0", Upstream: sdkv2.New(provider)}
	profile := os.Getenv(ProfileVariable)
	if profile != "" {
		file, err := os.Create(profile)
		must(err)
		must(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	switch chosen := Side(os.Getenv(Variable)); {
	case chosen == Floor || chosen == Own:
		must(serve.Plugin(newReplay(chosen, pkg, provider())))
	case profile != "":
		must(serve.Plugin(bridge.New(pkg))) // Main would exit before the profile is written
	default:
		bridge.Main(pkg)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

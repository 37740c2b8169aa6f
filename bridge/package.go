// Package bridge serves a Terraform provider as a Pulumi provider.
//
// A whole provider is a main function that calls Main with a Package. Each of the engine's calls is
// translated into steps of Terraform's own lifecycle.
package bridge

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/prc"
)

// Package describes a Pulumi package. Name and Upstream are required.
type Package struct {
	// Name is the package's name: "pet" for the plugin pulumi-resource-pet.
	Name string
	// Version is a semantic version. Only a build that is not released can do without one.
	Version string
	// Upstream is the Terraform provider, from one of the packages under prc.
	Upstream prc.Provider

	// Prefix starts the upstream's type names. The default is Name, or else their first word.
	Prefix string
	// Modules maps the start of a type name to a module: "pet_vet_" to "vet". The longest match wins,
	// and a type with none is in the module "index".
	Modules map[string]string
	// Config overrides the provider's settings, by attribute path.
	Config map[string]override.Field
	// Resources overrides managed resources, by Terraform type name.
	Resources map[string]override.Resource
	// DataSources, Ephemerals and Functions override what becomes a Pulumi function, by Terraform name.
	DataSources, Ephemerals, Functions map[string]override.Function
	// Actions does the same for actions. Lists overrides the query that lists a resource, with Omit and Fields only.
	Actions, Lists map[string]override.Function

	// AutoName, unless nil, generates the top-level string input "name" of every resource that has one.
	// A field's own AutoName wins.
	AutoName *override.AutoName
	// CreateFirst makes replacements create the new object before they delete the old one, unless a
	// resource's override or the user says otherwise.
	CreateFirst bool
	// CreateFirstUnlessNamed is pulumi-terraform-bridge's order: CreateFirst, but for an object to which
	// the program gives a name that could have been generated. It wins over CreateFirst.
	CreateFirstUnlessNamed bool
	// RefreshBeforeUpdate makes the engine read each object before it plans, as Terraform does.
	RefreshBeforeUpdate bool
	// PlainDataSources returns what data sources read with nothing marked secret, as pulumi-terraform-bridge does for
	// SDKv2. Go's plain form of a function refuses a result that has a secret. Programs must then mark their own.
	PlainDataSources bool
	// Classic, unless nil, says which Terraform types are still held on the SDK's older lifecycle.
	Classic func(typeName string) bool
	// Address is the upstream's Terraform source address, such as "acme/pet", which a provider may check
	// when a resource moves from one of its types to another. The default is the one that Terraform implies.
	Address string

	// About is what the package schema says of the package.
	About About
	// Lock is the content of the file that the lock command writes. It may be empty.
	Lock string
	// Docs is the content of the file that the docs command writes. It may be empty.
	Docs string
}

// Server is one instance of a provider.
type Server interface {
	pulumirpc.ResourceProviderServer
	// Close ends the upstream provider, and any process that it runs in.
	Close()
}

// New returns a provider's gRPC server, for tests and for embedding. It starts nothing yet: a mistake
// in the package is the error of the first call that needs it.
func New(pkg Package) Server { return newServer(pkg, toggleFromEnv()) }

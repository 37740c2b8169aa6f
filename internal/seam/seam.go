// Package seam is what the lifecycle needs of a provider, however it arrives: a server that speaks
// Terraform's protocol 6, and a catalog that describes one type at a time.
package seam

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Source is a provider that is not running yet. Adapters implement it.
type Source interface {
	// Start returns a new instance that shares no configuration with any other. It is cheap where it
	// can be: Start runs for every command, also one that only asks for the schema.
	Start(ctx context.Context, options Options) (*Instance, error)
}

// Options are the bridge's settings for one instance.
type Options struct {
	// Log takes the lines that belong to no call, and is never nil. Lines of a call go to LogTo's.
	Log Log
	// Classic says which resources with a classic path should take it. Nil means none.
	Classic func(typeName string) bool
}

// Instance is a running provider.
type Instance struct {
	// Server never panics, and is safe for concurrent calls. Cancelling a call's context asks the
	// provider to stop, but the call still returns the provider's answer.
	Server Server
	// Streams is the same for lists and actions. It may be nil where none is used.
	Streams Streams
	Catalog Catalog
	// Close ends the instance and waits for any process that it started.
	Close func()
}

// Mode is the sort of thing that a type name stands for.
type Mode uint8

// The modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
	Action
	// List has the names of the managed resources that can be listed. Its schemas are those of the queries.
	List
	// ModeCount is the number of modes.
	ModeCount
)

// Catalog describes a provider. It is safe for concurrent use, and converts a schema when it is first
// asked for.
type Catalog interface {
	// Names returns the sorted type names of one mode.
	Names(mode Mode) []string
	// Schema returns the schema of one of Names.
	Schema(mode Mode, typeName string) (*tfschema.Resource, error)
	// Config returns the schema of the provider's own settings, an Object node.
	Config() (*tfschema.Node, error)
	// Functions returns the provider's functions by name.
	Functions() (map[string]*tfschema.Function, error)
	Capabilities() tfprotov6.ServerCapabilities
}

// Linter is a Catalog that can check the provider itself.
type Linter interface {
	// Lint returns the mistakes in the provider's own schemas. It visits every type, so it is slow.
	Lint() error
}

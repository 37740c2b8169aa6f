package protocol

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/internal/inprocess"
	"github.com/planbridge/planbridge/prc/internal/sdk"
)

// NewMux returns a provider that is part SDKv2 and part something else, usually the framework. The
// SDKv2 part has all that sdkv2.New gives it, above all the Sensitive flags that a mux's own schema
// loses. newRest receives the provider that newSDK made, which is configured first.
func NewMux(newSDK func() *schema.Provider, newRest func(*schema.Provider) tfprotov6.ProviderServer) prc.Provider {
	return seam.Seal(muxSource{newSDK, newRest})
}

// NewMux5 is NewMux for a rest on protocol 5. A list of an SDKv2 resource that has only RawV5Schemas needs that.
func NewMux5(newSDK func() *schema.Provider, newRest func(*schema.Provider) tfprotov5.ProviderServer) prc.Provider {
	return NewMux(newSDK, func(first *schema.Provider) tfprotov6.ProviderServer {
		rest, err := inprocess.Upgrade(context.Background(), newRest(first))
		if err != nil {
			panic(err) // Start makes an error of it
		}
		return rest
	})
}

type muxSource struct {
	newSDK  sdk.Source
	newRest func(*schema.Provider) tfprotov6.ProviderServer
}

// NewSDK and NewRest return the parts as their author made them, for cross-tests.
func (s muxSource) NewSDK() *schema.Provider { return s.newSDK() }

func (s muxSource) NewRest(first *schema.Provider) tfprotov6.ProviderServer { return s.newRest(first) }

func (s muxSource) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	var part *sdk.Server
	var rest tfprotov6.ProviderServer
	return inprocess.Start(options,
		func() (_ tfprotov6.ProviderServer, err error) {
			if part, err = s.newSDK.NewServer(options); err != nil {
				return nil, err
			}
			first, err := inprocess.Upgrade(ctx, part)
			if err != nil {
				return nil, err
			}
			rest = s.newRest(part.Provider)
			return tf6muxserver.NewMuxServer(ctx,
				func() tfprotov6.ProviderServer { return first },
				func() tfprotov6.ProviderServer { return rest })
		},
		func(seam.Server) (seam.Catalog, error) {
			// The mux would build every SDK schema as well.
			described, err := newCatalog(ctx, inprocess.Guard(rest, options.Log))
			return muxCatalog{described, part.Catalog}, err
		},
	)
}

// muxCatalog adds the SDK's types to the catalog of the rest.
type muxCatalog struct {
	seam.Catalog
	sdk *sdk.Catalog
}

func (c muxCatalog) Names(mode seam.Mode) []string {
	names := append(c.sdk.Names(mode), c.Catalog.Names(mode)...)
	slices.Sort(names)
	return slices.Compact(names) // the mux refuses a type that is in both
}

func (c muxCatalog) Schema(mode seam.Mode, typeName string) (*tfschema.Resource, error) {
	if c.sdk.Has(mode, typeName) {
		return c.sdk.Schema(mode, typeName)
	}
	return c.Catalog.Schema(mode, typeName)
}

// Config is the SDK's: a mux requires its parts to have the same settings.
func (c muxCatalog) Config() (*tfschema.Node, error) { return c.sdk.Config() }

func (c muxCatalog) Lint() error { return c.sdk.Lint() }

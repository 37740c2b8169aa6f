// Command takeover serves the providers of internal/fixture/takeover through pulumi-terraform-bridge.
//
// Started by Pulumi, it is the plugin for the shop. With the argument "cases", it reads a
// takeover.Upstream from each line of its input, and answers with the address of a new instance.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	framework "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	sdkv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/internal/fixture/takeover"
)

const version = "1.0.0"

func main() {
	serve := serveShop
	if len(os.Args) > 1 && os.Args[1] == "cases" {
		serve = serveCases
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func describe(name string, upstream shim.Provider) (tfbridge.ProviderInfo, error) {
	info := tfbridge.ProviderInfo{Name: name, Version: version, P: upstream, MetadataInfo: tfbridge.NewProviderMetadata(nil)}
	err := info.ComputeTokens(tokens.SingleModule(name+"_", "index", tokens.MakeStandard(name)))
	return info, err
}

func serveShop() error {
	// Only the YAML host needs the package schema, so planbridge's will do.
	schema, err := os.ReadFile(os.Getenv("SHOP_SCHEMA"))
	if err != nil {
		return err
	}
	info, err := describe("shop", sdkv2.NewProvider(takeover.Shop(os.Getenv("SHOP_UPGRADED") != "")))
	if err != nil {
		return err
	}
	info.Resources["shop_item"].Fields = map[string]*tfbridge.SchemaInfo{"manual": {Asset: &tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}}}
	info.SetAutonaming(255, "-")
	info.EnableZeroDefaultSchemaVersion = os.Getenv("SHOP_ZERO_VERSION") != ""
	tfbridge.Main(info.Name, version, info, schema)
	return nil
}

func serveCases() error {
	log.SetOutput(io.Discard)
	for requests := json.NewDecoder(os.Stdin); ; {
		var upstream takeover.Upstream
		if err := requests.Decode(&upstream); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		provider, err := newProvider(context.Background(), upstream)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		server := grpc.NewServer(grpc.UnaryInterceptor(surviving))
		pulumirpc.RegisterResourceProviderServer(server, provider)
		go func() { _ = server.Serve(listener) }() // the test reports an instance that it cannot reach
		fmt.Println(listener.Addr())
	}
}

// surviving keeps a panic in one case from ending all the others.
func surviving(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("pulumi-terraform-bridge panicked")
		}
	}()
	return handle(ctx, req)
}

func newProvider(ctx context.Context, upstream takeover.Upstream) (pulumirpc.ResourceProviderServer, error) {
	if upstream.Framework {
		info, err := describe(upstream.Name(), proto.New(ctx, upstream.Server()()))
		if err != nil {
			return nil, err
		}
		return framework.NewProviderServer(ctx, nil, info, framework.ProviderMetadata{PackageSchema: []byte("{}")})
	}
	info, err := describe(upstream.Name(), sdkv2.NewProvider(upstream.SDK()()))
	if err != nil {
		return nil, err
	}
	return tfbridge.NewProvider(ctx, nil, info.Name, version, info.P, info, nil), nil
}

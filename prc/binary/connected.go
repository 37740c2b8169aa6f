package binary

import (
	"context"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
	"github.com/planbridge/planbridge/prc/internal/protoschema"
)

// Connected returns the provider that runs already at the other end of conn, such as one that was started
// with -debug. The protocol is 5 or 6. All instances share that provider, and so its settings. Closing
// one ends neither the provider nor conn.
func Connected(conn grpc.ClientConnInterface, protocol int) prc.Provider {
	return seam.Seal(&peer{
		protocol: wire.Protocol(protocol),
		call: func(ctx context.Context, path string, request, response proto.Message) error {
			return conn.Invoke(context.WithoutCancel(ctx), path, request, response)
		},
		conn: conn, explain: func(err error) error { return err }, close: func() {},
	})
}

// Start implements seam.Source.
func (p *peer) Start(context.Context, seam.Options) (*seam.Instance, error) {
	client := newClient(func() (*peer, error) { return p, nil })
	fetched, err := fetchAnswers(client, "the running provider")
	if err != nil {
		return nil, err
	}
	schemas, err := index(fetched)
	if err != nil {
		return nil, fmt.Errorf("the schema of the running provider: %w", err)
	}
	return &seam.Instance{Server: client, Streams: client, Catalog: protoschema.NewCatalog(schemas), Close: client.close}, nil
}

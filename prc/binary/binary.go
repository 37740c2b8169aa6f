package binary

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary/internal/child"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
	"github.com/planbridge/planbridge/prc/internal/protoschema"
)

// New returns the provider whose executable is at path. A name with no directory is looked up on
// PATH. Each instance runs a process of its own, which never outlives the bridge.
func New(path string) prc.Provider { return seam.Seal(executable(path)) }

type executable string

func (e executable) Start(_ context.Context, options seam.Options) (*seam.Instance, error) {
	path, err := exec.LookPath(string(e))
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run the Terraform provider: %w", err)
	}
	client := newClient(func() (*peer, error) { return startProcess(path, options.Log) })
	schemas, err := loadSchemas(client, path)
	if err != nil {
		client.close()
		return nil, err
	}
	return &seam.Instance{Server: client, Streams: client, Catalog: protoschema.NewCatalog(schemas), Close: client.close}, nil
}

func startProcess(path string, log seam.Log) (*peer, error) {
	process, err := child.Start(path, log)
	if err != nil {
		return nil, err
	}
	return &peer{
		protocol: wire.Protocol(process.Protocol),
		call: func(_ context.Context, path string, request, response proto.Message) error {
			return process.Call(path, request, response)
		},
		conn: process.Conn(), explain: process.Explain, close: process.Close,
	}, nil
}

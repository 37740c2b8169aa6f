package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/internal/pulumi/commandline"
)

type converter struct {
	pulumirpc.UnimplementedConverterServer
	// move is the only one, as the engine starts a converter for each command.
	move *move
}

func (c converter) ConvertState(ctx context.Context, req *pulumirpc.ConvertStateRequest) (_ *pulumirpc.ConvertStateResponse, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the converter has a fault, and no resource was moved: %v", cause)
		}
	}()
	if err := c.move.cli.checkVersion(ctx); err != nil {
		return nil, err
	}
	return c.move.importState(ctx, req)
}

func (converter) ConvertProgram(context.Context, *pulumirpc.ConvertProgramRequest) (*pulumirpc.ConvertProgramResponse, error) {
	return nil, errors.New("planbridge converts a state, not a configuration; run `pulumi import --from planbridge terraform.tfstate`")
}

// serve prints a port for the engine, and serves there until the engine's command ends.
func serve(ctx context.Context) (err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	m := newMove(engineCLI(commandline.OfEngine()))
	defer func() {
		if m.program != nil {
			err = errors.Join(err, m.program.handOn())
		}
	}()
	defer removeImportFiles(importFiles())
	server := grpc.NewServer(grpc.WaitForHandlers(true))
	pulumirpc.RegisterConverterServer(server, converter{move: m})
	ended := make(chan error, 2)
	go func() { ended <- server.Serve(listener) }()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
		ended <- nil
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Println(port)
	defer server.Stop()
	select {
	case <-ctx.Done():
		return nil
	case err := <-ended:
		return err
	}
}

func importFiles() []string {
	names, _ := filepath.Glob("pulumi-import-*.json") // the pattern is sound
	return names
}

// removeImportFiles removes what the engine leaves after an import that failed or was declined: all that the
// converter gave it, with the secrets readable.
func removeImportFiles(older []string) {
	for _, name := range importFiles() {
		if text, _ := os.ReadFile(name); slices.Contains(older, name) || !bytes.Contains(text, []byte(`"__planbridge"`)) {
			continue
		}
		if err := os.Remove(name); err != nil {
			fmt.Fprintf(os.Stderr, "Delete %s, which shows the state's secrets: %v\n", name, err)
		} else {
			fmt.Fprintf(os.Stderr, "Removed %s, as it showed the state's secrets. To try again, repeat your command.\n", name)
		}
	}
}

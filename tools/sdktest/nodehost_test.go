package sdktest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

// `pulumi package gen-sdk` reaches Pulumi's TypeScript generator through this plugin, which a CLI that is built
// from source lacks. Under that name, the test binary serves the same generator.
const nodeHostName = "pulumi-language-nodejs"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == nodeHostName {
		log.Fatal(serveNodeHost())
	}
	m.Run()
}

// nodeHostFolder returns a folder for PATH.
func nodeHostFolder(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	clitest.Check(t, err)
	dir := t.TempDir()
	clitest.Check(t, os.Symlink(self, filepath.Join(dir, nodeHostName)))
	return dir
}

func serveNodeHost() error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(400 << 20))
	pulumirpc.RegisterLanguageRuntimeServer(server, nodeHost{})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return server.Serve(listener)
}

type nodeHost struct {
	pulumirpc.UnimplementedLanguageRuntimeServer
}

func (nodeHost) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{}, nil
}

func (nodeHost) GeneratePackage(_ context.Context, req *pulumirpc.GeneratePackageRequest) (*pulumirpc.GeneratePackageResponse, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal([]byte(req.GetSchema()), &spec); err != nil {
		return nil, err
	}
	pkg, err := schema.ImportSpec(spec, nil, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	files, err := nodejs.GeneratePackage("planbridge", pkg, nil, nil, false, nil)
	for name, content := range files {
		file := filepath.Join(req.GetDirectory(), name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
	}
	return &pulumirpc.GeneratePackageResponse{}, err
}

// Package plugin finds and starts Pulumi's resource plugins, as the engine would, and makes the converter's calls.
package plugin

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
)

// ErrForeign is for a plugin that does not answer the converter's calls.
var ErrForeign = errors.New("it is not built on planbridge, or on a release that cannot move state")

// Plugin is a running plugin, which serves one package. Its provider is never configured.
type Plugin struct {
	handover.Description
	// PluginVersion is not that of a package which has parameters.
	PluginVersion string
	client        pulumirpc.ResourceProviderClient
	// Close ends the plugin, and waits for it.
	Close func()
}

// startLimit is for an executable that is no plugin, and prints nothing.
const startLimit = time.Minute

// Start runs a plugin. Parameters may be nil.
func Start(ctx context.Context, executable string, parameters *pulumirpc.ParameterizeRequest) (*Plugin, error) {
	conn, stop, err := launch(executable)
	if err != nil {
		return nil, err
	}
	p := &Plugin{client: pulumirpc.NewResourceProviderClient(conn), Close: stop}
	if parameters != nil {
		if _, err = p.client.Parameterize(ctx, parameters); err != nil {
			p.Close()
			return nil, plain(err)
		}
	}
	info, _ := p.client.GetPluginInfo(ctx, &emptypb.Empty{}) // the next call fails too
	p.PluginVersion = info.GetVersion()
	described, err := Call[handover.Description](ctx, p, handover.Describe, handover.Message[struct{}]{})
	if p.Description = described.Body; err != nil {
		p.Close()
		// Only planbridge names the package like this. Its older releases name the token.
		if !strings.HasPrefix(err.Error(), "package ") {
			err = ErrForeign
		}
		return nil, err
	}
	return p, nil
}

// launch drops what the plugin logs. With no engine, its messages may not have been masked for this reader.
func launch(executable string, args ...string) (_ *grpc.ClientConn, stop func(), _ error) {
	cmd := exec.Command(executable, args...)
	stdin, inErr := cmd.StdinPipe() // one of planbridge's ends with it, also if this process is killed
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return nil, nil, err
	}
	kill := func() { _ = cmd.Process.Kill() } // it may have ended
	silent := time.AfterFunc(startLimit, kill)
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	silent.Stop()
	go func() { _, _ = io.Copy(io.Discard, stdout) }()
	port, portErr := strconv.ParseUint(strings.TrimSpace(line), 10, 16)
	conn, err := grpc.NewClient(fmt.Sprintf("127.0.0.1:%d", port), grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if portErr != nil || err != nil {
		kill()
		_ = cmd.Wait()
		return nil, nil, ErrForeign
	}
	return conn, sync.OnceFunc(func() {
		conn.Close()
		stdin.Close()
		_ = cmd.Process.Signal(os.Interrupt)
		defer time.AfterFunc(3*time.Second, kill).Stop()
		_ = cmd.Wait() // its work is done
	}), nil
}

// Call makes one of the calls of package handover.
func Call[Out, In any](ctx context.Context, p *Plugin, token string, in handover.Message[In]) (out handover.Message[Out], _ error) {
	args, err := in.Encode()
	if err != nil {
		return out, err
	}
	resp, err := p.client.Invoke(ctx, &pulumirpc.InvokeRequest{Tok: token, Args: args})
	if err != nil {
		return out, plain(err)
	}
	return handover.Decode[Out](resp.GetReturn())
}

func plain(err error) error { return errors.New(status.Convert(err).Message()) }

// Release is what the engine needs to start a package's plugin.
type Release struct {
	Name, Version, PluginDownloadURL string
	Parameterization                 *pkgschema.Parameterization
}

// Release reads the package's schema.
func (p *Plugin) Release(ctx context.Context) (release Release, _ error) {
	resp, err := p.client.GetSchema(ctx, &pulumirpc.GetSchemaRequest{})
	if err != nil {
		return release, plain(err)
	}
	return release, json.Unmarshal([]byte(resp.GetSchema()), &release)
}

// WithArguments returns the parameters that `pulumi package add` would send, or nil.
func WithArguments(args ...string) *pulumirpc.ParameterizeRequest {
	if len(args) == 0 {
		return nil
	}
	return &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args}},
	}
}

package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

var ctx = context.Background()

// engine takes the plugins' logs, as Pulumi's does.
type engine struct {
	pulumirpc.UnimplementedEngineServer
	*grpc.Server
	address string
}

func startEngine() (*engine, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	e := &engine{Server: grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32)), address: listener.Addr().String()}
	pulumirpc.RegisterEngineServer(e.Server, e)
	go func() { _ = e.Serve(listener) }() // it ends with Stop
	return e, nil
}

func (*engine) Log(context.Context, *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// defaultSettings undoes what would change a plugin's costs, and keeps it off the network.
var defaultSettings = []string{
	"GOGC=", "GOMEMLIMIT=", "TF_LOG=", "PULUMI_ENABLE_PLAN_RESOURCE_CHANGE=", "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true",
}

// A plugin is a running provider process, and a client of it.
type plugin struct {
	pulumirpc.ResourceProviderClient
	cmd    *exec.Cmd
	conn   *grpc.ClientConn
	stderr bytes.Buffer
	cancel context.CancelFunc
}

// launch starts a plugin and shakes hands, as the engine does.
func (b *bench) launch(executable string, env ...string) (*plugin, error) {
	running, cancel := context.WithCancel(ctx)
	p := &plugin{cmd: exec.CommandContext(running, executable, b.engine.address), cancel: cancel}
	p.cmd.Env, p.cmd.Stderr = slices.Concat(os.Environ(), defaultSettings, env), &p.stderr
	p.cmd.Cancel, p.cmd.WaitDelay = func() error { return p.cmd.Process.Signal(os.Interrupt) }, 5*time.Second
	stdout, err := p.cmd.StdoutPipe()
	if err = cmp.Or(err, p.cmd.Start()); err != nil {
		cancel()
		return nil, err
	}
	var port int
	if _, err = fmt.Fscanln(stdout, &port); err == nil {
		p.conn, err = grpc.NewClient(fmt.Sprint("passthrough:///127.0.0.1:", port), grpc.WithNoProxy(),
			grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	}
	if err == nil {
		p.ResourceProviderClient = pulumirpc.NewResourceProviderClient(p.conn)
		_, err = p.Handshake(ctx, &pulumirpc.ProviderHandshakeRequest{EngineAddress: b.engine.address, ConfigureWithUrn: true})
	}
	if err != nil && status.Code(err) != codes.Unimplemented {
		p.stop()
		return nil, fmt.Errorf("starting %s: %w\n%s", executable, err, &p.stderr)
	}
	return p, nil
}

// serve starts a side's plugin for a provider, and configures it.
func (b *bench) serve(s side.Side, provider string, settings workload.Inputs, env ...string) (*plugin, error) {
	executable, err := b.plugins.executable(targetOf(s, provider))
	if err != nil {
		return nil, err
	}
	p, err := b.launch(executable, append(env, side.Variable+"="+string(s))...)
	if err != nil {
		return nil, err
	}
	if err := p.configure(provider, settings); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *plugin) configure(provider string, settings workload.Inputs) error {
	urn := urnOf("pulumi:providers:"+provider, "default")
	checked, err := p.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: urn, News: toStruct(settings)})
	if err = cmp.Or(err, failureOf(checked)); err == nil {
		_, err = p.Configure(ctx, &pulumirpc.ConfigureRequest{
			Urn: &urn, Args: checked.GetInputs(), AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
		})
	}
	return err
}

func (p *plugin) stop() {
	if p.conn != nil {
		_ = p.conn.Close() // the process is about to end
	}
	p.cancel()
	_ = p.cmd.Wait() // it reports the interrupt
}

func (p *plugin) cpu() (float64, error) { return cpuOf(p.cmd.Process.Pid) }

func (p *plugin) peak() float64 { return peakOf(p.cmd.Process.Pid) }

// allocated returns all bytes that the Floor or Own side has allocated.
func (p *plugin) allocated() (float64, error) {
	var trailer metadata.MD
	_, err := p.GetPluginInfo(ctx, &emptypb.Empty{}, grpc.Trailer(&trailer))
	if values := trailer.Get(side.AllocatedTrailer); len(values) == 1 {
		return strconv.ParseFloat(values[0], 64)
	}
	return 0, cmp.Or(err, errors.New("the plugin did not say what it allocated"))
}

func urnOf(token, name string) string { return "urn:pulumi:test::test::" + token + "::" + name }

func toStruct(inputs workload.Inputs) *structpb.Struct {
	converted, err := structpb.NewStruct(inputs)
	if err != nil {
		panic(err) // the workloads hold only JSON's types
	}
	return converted
}

func failureOf(resp *pulumirpc.CheckResponse) error {
	if failures := resp.GetFailures(); len(failures) > 0 {
		return errors.New("Check refused the inputs: " + failures[0].GetReason())
	}
	return nil
}

// Package child runs a provider executable, which never outlives this process.
package child

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/providerlog"
)

// handshake is the public constant by which a provider knows that Terraform started it.
var handshake = plugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// longestSocketFolder leaves room for a socket's name within the 103 bytes that macOS allows its path.
const longestSocketFolder = 103 - len("/plugin4294967295")

// dialOptions save CPU on every call, in both processes. Fixed windows spare the ping that would follow each answer.
var dialOptions = []grpc.DialOption{
	grpc.WithStaticStreamWindowSize(16 << 20), grpc.WithStaticConnWindowSize(16 << 20),
}

// Child is a running provider executable.
type Child struct {
	// Protocol is the version that the executable chose, 5 or 6.
	Protocol int

	process *process
	client  *plugin.Client
	conn    *grpc.ClientConn
}

// Start runs the executable at path and connects to it. Its output goes to log.
func Start(path string, log seam.Log) (*Child, error) {
	filter := providerlog.FromEnv()
	output := &output{log: log, filter: filter}
	c := &Child{process: newProcess(path, output)}
	c.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         true,
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       output.stream(),
		SyncStderr:       output.stream(),
		GRPCDialOptions:  dialOptions,
		RunnerFunc: func(_ hclog.Logger, prepared *exec.Cmd, socketFolder string) (runner.Runner, error) {
			if len(socketFolder) > longestSocketFolder {
				// Without that folder the socket is in the temporary one itself, as under Terraform.
				prepared.Env = append(prepared.Env, plugin.EnvUnixSocketDir+"=")
			}
			c.process.cmd.Env = prepared.Env
			if !filter.SDK {
				c.process.cmd.Env = append([]string{"TF_LOG_SDK=off"}, prepared.Env...)
			}
			return c.process, nil
		},
	})
	connected, err := c.client.Client()
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("%s did not start as a Terraform provider on protocol 5 or 6: %w%s", path, err, output.lastWords())
	}
	c.Protocol = c.client.NegotiatedVersion()
	c.conn = connected.(*plugin.GRPCClient).Conn // the only allowed protocol
	return c, nil
}

// Call makes one gRPC call. It ends with the provider's answer or with the provider, never sooner.
func (c *Child) Call(method string, request, response proto.Message) error {
	return c.Explain(c.conn.Invoke(c.process.alive, method, request, response))
}

// Conn returns the connection, for the calls that Call cannot make.
func (c *Child) Conn() grpc.ClientConnInterface { return c.conn }

// Explain returns how the provider ended, if that is what broke a call, and otherwise the call's own error.
func (c *Child) Explain(err error) error {
	if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled {
		return err
	}
	// The connection breaks a moment before the exit and the last output are seen.
	select {
	case <-c.process.alive.Done():
		return fmt.Errorf("the provider %s ended (%w)%s", c.process.Name(), context.Cause(c.process.alive), c.process.output.lastWords())
	case <-time.After(outputGrace + time.Second):
		return err
	}
}

// Close asks the executable to exit, kills it if it does not, and waits for it.
func (c *Child) Close() { c.client.Kill() }

package bridge

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strconv"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
)

// room is how many bytes an error can carry. It travels in gRPC's headers, where its message grows up to
// threefold and its details by a third. One that is too large breaks the connection, for every call on it.
type room struct{ text, state int }

var (
	roomIn16MiB = room{text: enginelog.LongestWarning, state: 11 << 20}
	roomIn8KiB  = room{text: 1000, state: 3800}
)

// errorRoom guesses the engine's limit, which gRPC does not announce. The plugin has the CLI's environment.
func errorRoom() room {
	if strings.EqualFold(os.Getenv("GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE"), "true") {
		return roomIn8KiB
	}
	return roomIn16MiB
}

// newestKnownGRPC is the last minor version that is known to take 16 MiB by default. gRPC plans to make it 8 KiB.
const newestKnownGRPC = 85

var grpcAgent = regexp.MustCompile(`grpc-go/1\.(\d+)`)

// mayHaveLessRoom reports an engine for which errorRoom may be wrong.
func mayHaveLessRoom(request context.Context) bool {
	agent := metadata.ValueFromIncomingContext(request, "user-agent")
	match := grpcAgent.FindStringSubmatch(strings.Join(agent, " "))
	if match == nil {
		return len(agent) > 0
	}
	minor, _ := strconv.Atoi(match[1]) // the pattern takes only digits
	return minor > newestKnownGRPC
}

// partialError is a failure that left an object behind, which the engine must record.
type partialError struct {
	error
	left *pulumirpc.ErrorResourceInitFailed
}

func (e partialError) Unwrap() error { return e.error }

// reasons words an error for the user, with no secret in it.
func (c *call) reasons(err error) []string {
	var reasons []string
	for _, problem := range c.problems(err) {
		reasons = append(reasons, strings.ToValidUTF8(problem.Error(), "\uFFFD"))
	}
	return reasons
}

func (c *call) status(err error) error {
	if err == nil {
		return nil
	}
	reasons, limit := c.reasons(err), errorRoom().text
	text := strings.Join(reasons, "\n")
	if len(text)+len(reasons) > limit {
		if limit < enginelog.LongestWarning {
			c.say(pulumirpc.LogSeverity_ERROR, text) // the log has more room
		}
		reasons = []string{enginelog.Shorten(text, limit)}
	}
	text = c.subject + ": " + text
	if partial, ok := errors.AsType[partialError](err); ok {
		partial.left.Reasons = reasons // the engine shows these, and not the message
		if detailed, err := status.New(codes.Unknown, enginelog.Shorten(text, limit/3)).WithDetails(partial.left); err == nil {
			return detailed.Err()
		}
	}
	return status.Error(codes.Unknown, enginelog.Shorten(text, 2*limit))
}

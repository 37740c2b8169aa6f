package replay

import (
	"context"
	"errors"
	"math"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// line is a bridge's connection to a provider that is a recording.
type line struct {
	schema *recording.Schema
	replay *replay
	// provider and about are set once the engine has said which provider block this is.
	provider *provider
	// about takes the calls that come with no subject.
	about func(*trace.Exchange) *subject
}

// subject is what a request of the engine is about.
type subject struct {
	// recorded has Terraform's calls about it, the likeliest first.
	recorded []*trace.Exchange
	rpc      *trace.RPC
	note     func(*trace.Exchange)
	// adopted, unless nil, is the object that an import is to find, just as it is stored.
	adopted *object
}

type subjectKey struct{}

func withSubject(ctx context.Context, s *subject) context.Context {
	return context.WithValue(ctx, subjectKey{}, s)
}

var errNotRecorded = errors.New("the recording has no answer, since Terraform made no such call")

// NewStream implements grpc.ClientConnInterface.
func (l *line) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errNotRecorded
}

// Invoke implements grpc.ClientConnInterface.
func (l *line) Invoke(ctx context.Context, path string, request, response any, _ ...grpc.CallOption) (err error) {
	raw := &recording.Call{Path: path}
	switch raw.Method() {
	case "GetProviderSchema":
		raw.Response = l.schema.Types
	case "GetResourceIdentitySchemas":
		raw.Response = l.schema.Identities
	case "StopProvider":
	default:
		if raw.Request, err = proto.Marshal(request.(proto.Message)); err == nil {
			err = l.exchange(ctx, raw)
		}
	}
	if err == nil && raw.Error != "" {
		err = errors.New(raw.Error)
	}
	if err != nil {
		return err
	}
	return proto.Unmarshal(raw.Response, response.(proto.Message))
}

// exchange fills in a call's answer, and notes the call.
func (l *line) exchange(ctx context.Context, raw *recording.Call) error {
	raw.Provider = l.provider.Address
	asked, err := l.provider.kit.schemas.Decode(raw)
	if err != nil {
		return err
	}
	about, given := ctx.Value(subjectKey{}).(*subject)
	if !given {
		about = l.about(asked)
	}
	unanswered := l.answer(ctx, about, asked)
	answered, err := l.provider.kit.schemas.Decode(raw)
	if err != nil {
		return err
	}
	answered.RPC = about.rpc
	about.note(answered)
	return unanswered
}

// answer takes from the recording whatever may touch the service. The rest can go to the live provider.
func (l *line) answer(ctx context.Context, about *subject, asked *trace.Exchange) error {
	switch asked.Method {
	case trace.Configure, trace.ValidateSettings:
		take(asked, equalIn(about.recorded, asked)) // other settings are a difference, and harmless here
		return nil
	case trace.Apply, trace.Read, trace.Import, trace.ReadData, trace.Open, trace.Close, trace.Renew:
		return l.answerFromRecording(about, asked)
	}
	if take(asked, equalIn(about.recorded, asked)) || take(asked, equalIn(l.replay.answers(asked.Raw.Provider), asked)) {
		return nil
	}
	switch {
	case l.replay.options.Live != nil:
		return l.askLive(ctx, about, asked)
	case l.provider.kit.own != nil && slices.Contains([]trace.Method{trace.Validate, trace.Upgrade, trace.Plan}, asked.Method):
		return errNotRecorded // see withFallback
	}
	return l.answerFromRecording(about, asked)
}

func take(asked, from *trace.Exchange) bool {
	if from != nil {
		asked.Raw.Response, asked.Raw.Error = from.Raw.Response, from.Raw.Error
	}
	return from != nil
}

func (l *line) askLive(ctx context.Context, about *subject, asked *trace.Exchange) error {
	instance := 0
	for _, e := range slices.Concat(about.recorded, l.provider.Calls[1], l.provider.Calls[0]) {
		if instance == 0 && slices.Contains(l.replay.step.Calls, e.Raw) && e.Method != trace.Move {
			instance = e.Raw.Instance
		}
	}
	conn, err := l.replay.options.Live(asked.Raw.Provider, instance)
	if err != nil {
		return err
	}
	if err = conn.Invoke(ctx, asked.Raw.Path, asked.Request.Proto(), asked.Response.Proto(), grpc.MaxCallRecvMsgSize(math.MaxInt32)); err != nil {
		asked.Raw.Error = err.Error()
	} else if asked.Raw.Response, err = proto.Marshal(asked.Response.Proto()); err != nil {
		return err
	}
	l.replay.keepExtra(asked)
	return nil
}

package bridge

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/explain"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/pending"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// call is one request of the engine's. It knows what messages about it need: the resource, the
// spelling of its properties, and its secrets.
type call struct {
	*upstream
	server *server
	// request ends when the engine dies. Ctx ends on Cancel, and with request unless a change has begun.
	request, ctx context.Context
	// outliveRequest parts the two, and reports whether that was in time.
	outliveRequest func() bool
	endChange      func()

	urn string
	// subject names the resource or function in errors.
	subject string

	root   *shape.Node
	inputs *structpb.Value
	config tfvalue.Value
	// own are the secrets of the inputs and of Sensitive fields. They spread to outputs that hold them.
	own secrecy.Texts
	// unprintable are all that this call's messages hide, the short ones included.
	unprintable secrecy.Texts

	releaseLog func()
	spoke      atomic.Bool

	// warnings wait for the end of the call, as they can quote a secret that only its result reveals.
	warnings      []lifecycle.Diagnostic
	ended         bool
	warningsMutex sync.Mutex
}

// handle runs the body of a request. Whatever goes wrong in it, the engine gets one error that names
// the subject and holds no secret.
func handle[Response any](
	ctx context.Context, s *server, urn, subject string, body func(*call) (Response, error),
) (resp Response, err error) {
	c := &call{server: s, urn: urn, subject: subject}
	defer c.begin(ctx)()
	defer func() {
		if cause := recover(); cause != nil {
			c.say(pulumirpc.LogSeverity_DEBUG, fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
			err = fmt.Errorf("the provider panicked: %v; run with --debug for the trace", cause)
		}
		err = c.status(err)
	}()
	if c.upstream, err = s.start(); err != nil {
		return resp, err
	}
	return body(c)
}

func (c *call) begin(ctx context.Context) (end func()) {
	s := c.server
	c.request = ctx
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	c.outliveRequest = context.AfterFunc(c.request, cancel)
	ctx = lifecycle.WithWarnings(ctx, c.providerWarns)
	c.ctx = seam.WithLog(ctx, func(level seam.Level, line string) {
		if level > seam.Debug {
			c.spoke.Store(true)
		}
		s.log.Provider(level, c.urn, line, c.mask)
	})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.running[c] = cancel

	// The context is not cancelled at the end: providers keep Configure's for their clients.
	return func() {
		c.outliveRequest()
		if c.endChange != nil {
			c.endChange()
		}
		s.mutex.Lock()
		delete(s.running, c)
		s.mutex.Unlock()
		if c.releaseLog != nil {
			c.releaseLog()
		}
		c.releaseWarnings()
		if c.spoke.Load() {
			s.log.Flush() // so that the engine shows the message with this step
		}
	}
}

// beginChange comes before the provider changes anything. A change that is under way is better finished,
// also for an engine that has died, and one that is not is better left.
func (c *call) beginChange() error {
	if c.request.Err() == nil && c.outliveRequest() {
		var wanted bool
		if c.endChange, wanted = pending.BeginChange(c.request); wanted {
			return nil
		}
	}
	return errors.New("cancelled before the change began")
}

func (c *call) providerWarns(d lifecycle.Diagnostic) {
	c.warningsMutex.Lock()
	c.warnings = append(c.warnings, d)
	late := c.ended // the renewal of an ephemeral resource outlives its call
	c.warningsMutex.Unlock()
	if late {
		c.releaseWarnings()
	}
}

func (c *call) releaseWarnings() {
	c.warningsMutex.Lock()
	defer c.warningsMutex.Unlock()
	for _, d := range c.warnings {
		c.warn(c.explainer().Problem(d).Error())
	}
	c.warnings, c.ended = nil, true
}

// describeBy sets the shape that the call's values and messages follow.
func (c *call) describeBy(root *shape.Node) {
	if c.root = root; root.HasSecret {
		c.releaseLog = c.server.log.Hold()
	}
}

// learn notes the secrets of a configuration or of an object that the provider returned.
func (c *call) learn(v tfvalue.Value) {
	secrecy.EachWithKeys(c.root, v, func(text string) {
		c.own.AddEncodings(text)
		c.hide(text)
	}, c.server.secrets.AddSpellings)
}

// hide keeps a text out of messages.
func (c *call) hide(text string) {
	c.unprintable.Add(text)
	c.server.secrets.AddSpellings(text)
}

// conceal marks what must be secret in a value that the provider returned.
func (c *call) conceal(v tfvalue.Value) tfvalue.Value {
	c.learn(v)
	return c.markKnown(v)
}

// markKnown is conceal for the secrets that the call knows already.
func (c *call) markKnown(v tfvalue.Value) tfvalue.Value {
	v = secrecy.Copy(c.config, v)
	for _, texts := range []*secrecy.Texts{&c.own, &c.server.settingSecrets} {
		if !texts.Empty() {
			v = texts.Spread(v)
		}
	}
	return v
}

func (c *call) mask(text string) string { return c.unprintable.Mask(c.server.secrets.Mask(text)) }

func (c *call) explainer() explain.Subject {
	return explain.Subject{Root: c.root, Inputs: c.inputs, Config: c.config, Mask: c.mask}
}

func (c *call) say(severity pulumirpc.LogSeverity, message string) {
	if severity != pulumirpc.LogSeverity_DEBUG {
		c.spoke.Store(true)
	}
	c.server.log.Say(severity, c.urn, message)
}

func (c *call) warn(message string) { c.say(pulumirpc.LogSeverity_WARNING, message) }

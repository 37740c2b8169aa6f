package bridge

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/explain"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/diag"
)

// call is one request of the engine's. It holds what its messages need, and no values: those pass from
// step to step.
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

	// root is the shape that the call's values and messages follow, or nil.
	root     *shape.Node
	redactor *secrecy.Redactor

	hold      atomic.Pointer[enginelog.Hold]
	goroutine string
	spoke     atomic.Bool

	// warnings wait for the end of the call, as they can quote a secret that only its result reveals.
	warnings      []error
	ended         bool
	warningsMutex sync.Mutex
}

// handle runs the body of a request. Whatever goes wrong in it, the engine gets one error that names
// the subject and holds no secret.
func handle[Response any](
	ctx context.Context, s *server, urn, subject string, body func(*call) (Response, error),
) (resp Response, err error) {
	c := &call{server: s, urn: urn, subject: subject, redactor: s.redactor.ForCall()}
	defer c.begin(ctx)()
	defer func() {
		if cause := recover(); cause != nil {
			c.say(pulumirpc.LogSeverity_DEBUG, fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
			err = diag.Foreign(fmt.Errorf("the bridge or one of its hooks panicked: %v; run with --debug for the trace", cause))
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
	ctx = c.warningAbout(ctx, inputs{})
	c.ctx = seam.WithLog(ctx, c.logInCall)
	if s.log.Holding() {
		c.claimGoroutine()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.running[c] = cancel

	return func() {
		c.outliveRequest()
		if c.endChange != nil {
			c.endChange()
		}
		s.mutex.Lock()
		delete(s.running, c)
		s.mutex.Unlock()
		c.releaseLog()
		c.releaseWarnings()
		if c.spoke.Load() {
			s.log.Flush() // so that the engine shows the message with this step
		}
	}
}

// beginChange comes before the provider changes anything. A change that is under way is better finished,
// also for an engine that has died, and one that is not is better left.
func (c *call) beginChange() error {
	c.claimGoroutine()
	if c.request.Err() == nil && c.outliveRequest() {
		var wanted bool
		if c.endChange, wanted = pending.BeginChange(c.request); wanted {
			return nil
		}
	}
	return errors.New("cancelled before the change began")
}

// warningAbout returns a context whose warnings name their properties as they stand in some inputs.
func (c *call) warningAbout(ctx context.Context, in inputs) context.Context {
	return diag.WithWarnings(ctx, func(d diag.Diagnostic) { c.providerWarns(in.locate(diag.Diagnostics{d})) })
}

// quiet returns the call's context for requests whose warnings and log would puzzle the user.
func (c *call) quiet() context.Context {
	return seam.WithLog(diag.WithWarnings(c.ctx, func(diag.Diagnostic) {}), seam.Discard)
}

func (c *call) providerWarns(warning error) {
	c.warningsMutex.Lock()
	c.warnings = append(c.warnings, warning)
	late := c.ended // the renewal of an ephemeral resource outlives its call
	c.warningsMutex.Unlock()
	if late {
		c.releaseWarnings()
	}
}

func (c *call) releaseWarnings() {
	c.warningsMutex.Lock()
	defer c.warningsMutex.Unlock()
	locator := convert.Locator{}
	for _, warning := range c.warnings {
		c.warn(c.problemsBy(locator, warning)[0].Error())
	}
	c.warnings, c.ended = nil, true
}

// describeBy sets the shape that the call's values and messages follow.
func (c *call) describeBy(root *shape.Node) {
	if c.root = root; root.HasSecret {
		c.holdLog(root.TypeName)
	}
}

// problems words an error for the user, with no secret in it.
func (c *call) problems(err error) []convert.Problem { return c.problemsBy(nil, err) }

// problemsBy is for many errors, which share a locator so that each set is read once.
func (c *call) problemsBy(locator convert.Locator, err error) []convert.Problem {
	located, _ := errors.AsType[locatedError](err)
	return explain.Subject{
		Root: c.root, Inputs: located.in.properties, Config: located.in.config, Redactor: c.redactor, Locator: locator,
	}.Problems(err)
}

func (c *call) say(severity pulumirpc.LogSeverity, message string) {
	if severity != pulumirpc.LogSeverity_DEBUG {
		c.spoke.Store(true)
	}
	c.server.log.Say(severity, c.urn, message)
}

func (c *call) warn(message string) { c.say(pulumirpc.LogSeverity_WARNING, message) }

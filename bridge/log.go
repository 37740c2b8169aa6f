package bridge

import (
	"runtime"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/seam"
)

// instances has the redactor of each server in this process as its keys.
var instances sync.Map

// logInCall takes a line that was written with a call's context.
func (c *call) logInCall(level seam.Level, line string) {
	if level > seam.Debug {
		c.spoke.Store(true)
	}
	c.server.log.Provider(level, c.urn, line, c.origin(), c.redactor.Redact)
}

func (c *call) origin() enginelog.Origin { return enginelog.Origin{Call: true, Hold: c.hold.Load()} }

// logOutsideCalls takes a line that names no call, which any embedded instance may have written.
func (s *server) logOutsideCalls(level seam.Level, line string) {
	for key := range instances.Range {
		if other := key.(*secrecy.Redactor); other != &s.redactor {
			line = other.Redact(line)
		}
	}
	s.log.Provider(level, "", line, s.originOf(line), s.redactor.Redact)
}

// Printed takes a line that the process wrote to its standard output or error.
func (s *server) Printed(line string) { s.logOutsideCalls(seam.Debug, line) }

// originOf narrows down the calls that may have written a line. The standard log package takes no context,
// but it does its work on the goroutine that logs.
func (s *server) originOf(line string) enginelog.Origin {
	if !s.log.Holding() {
		return enginelog.Origin{} // nothing to wait for
	}
	if c, found := s.callsByGoroutine.Load(currentGoroutine()); found {
		return c.(*call).origin()
	}
	return enginelog.Origin{TypeName: seam.TypeNamedIn(line)}
}

// claimGoroutine lets originOf find the call. It costs microseconds, so a quick call that has nobody to wait
// for does without.
func (c *call) claimGoroutine() {
	if c.goroutine == "" {
		c.goroutine = currentGoroutine()
		c.server.callsByGoroutine.Store(c.goroutine, c)
	}
}

// currentGoroutine returns the start of a stack trace, such as "goroutine 18". Go does not reuse the number.
func currentGoroutine() string {
	var start [40]byte
	name, _, _ := strings.Cut(string(start[:runtime.Stack(start[:], false)]), " [")
	return name
}

// holdLog keeps back the lines that the call may have written, until its result has shown their secrets.
func (c *call) holdLog(typeName string) { c.hold.Store(c.server.log.Hold(typeName)) }

func (c *call) releaseLog() {
	if c.goroutine != "" {
		c.server.callsByGoroutine.Delete(c.goroutine)
	}
	if hold := c.hold.Load(); hold != nil {
		hold.Release()
	}
}

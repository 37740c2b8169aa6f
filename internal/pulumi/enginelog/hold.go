package enginelog

import (
	"regexp"
	"slices"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// The caps on a Hold. Past either, a line is sent as its outline.
const (
	longestWait   = 5 * time.Second
	mostHeldBytes = 16 << 20
)

// Hold keeps back the lines that one call may have written. A provider can log a secret that it has just
// made, which the mask only learns from the call's result. The logger's mutex guards it.
type Hold struct {
	logger   *Logger
	typeName string

	lines []*heldLine
	bytes int
	// overdue counts the lines, from the first, that have waited for too long. Timer runs while there are others.
	overdue int
	timer   *time.Timer
}

type heldLine struct {
	message
	since time.Time
	// holds counts those that it still waits for.
	holds    int
	outlined bool
}

// Hold is for a call on a Terraform type, which may be empty, whose result can have secrets.
func (l *Logger) Hold(typeName string) *Hold {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	h := &Hold{logger: l, typeName: typeName}
	l.holds = append(l.holds, h)
	return h
}

// Holding reports whether any Hold is open.
func (l *Logger) Holding() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.holds) > 0
}

// Release sends the lines that wait for no other call.
func (h *Hold) Release() {
	l := h.logger
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.holds = slices.DeleteFunc(l.holds, func(other *Hold) bool { return other == h })
	var free []message
	for _, line := range h.lines {
		if line.holds--; line.holds == 0 {
			free = append(free, line.message)
		}
	}
	if h.timer != nil {
		h.timer.Stop()
	}
	h.lines, h.overdue = nil, 0
	l.enqueue(free...)
}

// Origin is what is known of the call that wrote a line. The zero Origin could be any call.
type Origin struct {
	// Call says that the very call is known. Hold is then that call's, or nil if it has none.
	Call bool
	Hold *Hold
	// TypeName, unless empty, is the Terraform type that the call is about.
	TypeName string
}

func (o Origin) waitsFor(h *Hold) bool {
	if o.Call {
		return h == o.Hold
	}
	return o.TypeName == "" || o.TypeName == h.typeName
}

// holdOrSend keeps a line back for each open call that may have written it.
func (l *Logger) holdOrSend(m message, from Origin) {
	var holds []*Hold
	for _, h := range l.holds {
		if from.waitsFor(h) {
			holds = append(holds, h)
		}
	}
	switch {
	case len(holds) == 0:
		l.enqueue(m)
	case slices.ContainsFunc(holds, func(h *Hold) bool { return h.bytes >= mostHeldBytes }):
		l.enqueue(m.outline(m.GetSeverity()))
	default:
		line := &heldLine{message: m, since: time.Now(), holds: len(holds)}
		for _, h := range holds {
			h.lines, h.bytes = append(h.lines, line), h.bytes+len(m.GetMessage())
			if h.timer == nil {
				h.timer = time.AfterFunc(longestWait, h.checkWaits)
			}
		}
	}
}

func (h *Hold) checkWaits() {
	h.logger.mutex.Lock()
	defer h.logger.mutex.Unlock()
	h.outlineUpTo(time.Now().Add(-longestWait))
	if h.timer = nil; h.overdue < len(h.lines) {
		h.timer = time.AfterFunc(longestWait-time.Since(h.lines[h.overdue].since), h.checkWaits)
	}
}

// outlineUpTo sends the outlines of the lines that came no later than some time. The lines themselves wait on.
func (h *Hold) outlineUpTo(latest time.Time) {
	for ; h.overdue < len(h.lines) && !h.lines[h.overdue].since.After(latest); h.overdue++ {
		line := h.lines[h.overdue]
		severity := line.GetSeverity()
		if h.logger.gathers {
			severity = pulumirpc.LogSeverity_DEBUG // only a user who reads the log wants a line twice
		}
		if !line.outlined {
			line.outlined = true
			h.logger.enqueue(line.outline(severity))
		}
	}
}

func (m message) outline(severity pulumirpc.LogSeverity) message {
	return message{
		&pulumirpc.LogRequest{Severity: severity, Urn: m.GetUrn(), Message: m.GetMessage()},
		func(text string) string { return "(early) " + outline(m.mask(text)) },
	}
}

var (
	word = regexp.MustCompile(`\S+`)
	// harmlessWord is a word as people write it, or a short number, with the punctuation around it.
	harmlessWord = regexp.MustCompile(`^[("'\[]?(?:[A-Za-z][a-z]{0,10}|[A-Z]{2,5}|\d{1,3})[)"'\]]?[.,:;]{0,3}$`)
)

// outline keeps only the words of a text that are not what a generated secret looks like:
// "Waiting for db-7 with key x9Tq" becomes "Waiting for … with key …".
func outline(text string) string {
	return strings.TrimSpace(word.ReplaceAllStringFunc(text, func(w string) string {
		if harmlessWord.MatchString(w) {
			return w
		}
		return "…"
	}))
}

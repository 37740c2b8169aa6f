package child

import (
	"bytes"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/providerlog"
)

const keptLines = 12

// output logs what an executable writes, and keeps the lines that would explain its death.
type output struct {
	log    seam.Log
	filter providerlog.Filter

	mu      sync.Mutex
	last    []string
	crashed bool
}

func (o *output) line(line string) {
	if line = strings.TrimRight(line, "\r\n"); line == "" {
		return
	}
	if text := o.filter.Stderr(o.log, line); text != "" {
		o.keep(text)
	}
}

// keep remembers the last lines, or the first ones of a Go crash, whose cause comes before its trace.
func (o *output) keep(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		o.last, o.crashed = nil, true
	}
	switch {
	case len(o.last) < keptLines:
		o.last = append(o.last, line)
	case !o.crashed:
		o.last = append(o.last[1:], line)
	}
}

// lastWords returns the kept lines as the end of an error message.
func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.last) == 0 {
		return ""
	}
	return "\nIts last output was:\n" + strings.Join(o.last, "\n")
}

func (o *output) stream() *stream { return &stream{output: o} }

// stream cuts one of the executable's streams into lines, of any length: half a secret has no mask.
type stream struct {
	output  *output
	partial bytes.Buffer
}

func (s *stream) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		s.partial.Write(line)
		if line[len(line)-1] == '\n' {
			s.flush()
		}
	}
	return len(data), nil
}

func (s *stream) flush() {
	s.output.line(s.partial.String())
	s.partial.Reset()
}

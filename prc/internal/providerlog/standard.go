package providerlog

import (
	"bytes"
	"io"
	"log"
	"slices"
	"sync"

	"github.com/planbridge/planbridge/internal/seam"
)

// CaptureStandard sends the lines of the standard log package to sink until release is called. Such
// a line names no instance, so every running one gets it.
func (f Filter) CaptureStandard(sink seam.Log) (release func()) {
	added := &listener{f, sink}
	previous := log.Writer()
	standard.Lock()
	standard.listeners = append(standard.listeners, added)
	if previous != io.Writer(&standard) {
		standard.previous = previous
	}
	standard.Unlock()
	log.SetOutput(&standard)

	return func() {
		standard.Lock()
		defer standard.Unlock()
		standard.listeners = slices.DeleteFunc(standard.listeners, func(l *listener) bool { return l == added })
	}
}

type listener struct {
	Filter
	log seam.Log
}

type standardOutput struct {
	sync.Mutex
	listeners []*listener
	previous  io.Writer
}

var standard standardOutput

func (s *standardOutput) Write(line []byte) (int, error) {
	s.Lock()
	listeners, previous := slices.Clone(s.listeners), s.previous
	s.Unlock()

	level, text, named := parsePlain(string(bytes.TrimSuffix(line, []byte("\n"))))
	// With no instance left, the program has its log back. A line in a provider's style is from a
	// goroutine that outlived its instance, and nothing could mask it any more.
	if len(listeners) == 0 && !named {
		return previous.Write(line)
	}
	for _, l := range listeners {
		if level > seam.Trace || l.Trace {
			l.log(level, text)
		}
	}
	return len(line), nil
}

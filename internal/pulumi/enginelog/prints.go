package enginelog

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

// realStderr stays the process's own after CapturePrints.
var realStderr = new(*os.Stderr)

// RestoreStderr is for the error with which the process ends.
func RestoreStderr() { *os.Stderr = *realStderr }

// flushGrace bounds the wait for a pipe that a child process keeps full, or that the provider has closed.
const flushGrace = time.Second

var captured struct {
	sync.Mutex
	streams []*stream
}

// CapturePrints hands to sink, for the rest of the process's life, each line that is written to os.Stdout or
// os.Stderr. That includes loggers that took them earlier, and child processes that are given them.
//
// Descriptor 2 itself stays the engine's. Go writes a crash there once it has stopped every goroutine: with
// nobody to read a pipe, the cause would be lost, and a long trace would hang the process.
func CapturePrints(sink func(line string)) error {
	captured.Lock()
	defer captured.Unlock()
	for _, file := range []*os.File{os.Stdout, os.Stderr} {
		reader, writer, err := os.Pipe()
		if err == nil && file == os.Stdout {
			err = pointStdoutAt(writer)
		}
		if err != nil {
			return fmt.Errorf("capturing what the provider prints: %w", err)
		}
		s := &stream{original: *file, writer: writer, marker: rand.Text() + "\n", flushed: make(chan struct{}, 1)}
		*file = *writer // in place, for all who hold the pointer
		captured.streams = append(captured.streams, s)
		go s.read(bufio.NewReader(reader), sink)
	}
	return nil
}

// FlushPrints waits until the sink has all that was printed, also a last line with no newline.
func FlushPrints() {
	captured.Lock()
	defer captured.Unlock()
	for _, s := range captured.streams {
		go func() { _, _ = s.writer.WriteString(s.marker) }() // if it fails, the wait runs out
		select {
		case <-s.flushed:
		case <-time.After(flushGrace):
		}
	}
}

// stream is one of the two standard streams.
type stream struct {
	// original is kept, or the garbage collector would close its descriptor.
	original os.File
	writer   *os.File
	// marker is written to the pipe to learn when all before it has been read.
	marker  string
	flushed chan struct{}
}

// read passes on lines of any length: half a secret has no mask.
func (s *stream) read(reader *bufio.Reader, sink func(line string)) {
	for {
		line, err := reader.ReadString('\n')
		line, marked := strings.CutSuffix(line, s.marker)
		if line = strings.TrimRight(line, "\r\n"); line != "" {
			sink(line)
		}
		if err != nil {
			return
		}
		if marked && len(s.flushed) == 0 {
			s.flushed <- struct{}{}
		}
	}
}

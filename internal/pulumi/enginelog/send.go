package enginelog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

// A call to the engine costs as much as a small plan, providers log many debug lines, and the engine does
// not say whether anyone reads them. So they wait a moment for each other, and share calls.
const (
	gatherFor   = 20 * time.Millisecond
	gatherBytes = 64 << 10
)

func (m message) isDebug() bool { return m.GetSeverity() == pulumirpc.LogSeverity_DEBUG }

func (l *Logger) enqueue(messages ...message) {
	if l.muted || len(messages) == 0 {
		return
	}
	wasEmpty := len(l.queue) == 0
	l.queue = append(l.queue, messages...)
	if !l.gathers || slices.ContainsFunc(messages, func(m message) bool { return !m.isDebug() }) {
		l.startSending()
	} else if wasEmpty {
		time.AfterFunc(gatherFor, l.Flush)
	}
}

func (l *Logger) startSending() {
	if len(l.queue) > 0 && !l.sending {
		l.sending = true
		go l.drain()
	}
}

func (l *Logger) drain() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for len(l.queue) > 0 {
		batch, conn := l.queue, l.conn
		l.queue = nil
		l.mutex.Unlock()
		for len(batch) > 0 {
			var req *pulumirpc.LogRequest
			req, batch = l.nextRequest(batch)
			send(conn, req)
		}
		l.mutex.Lock()
	}
	l.sending = false
	l.idle.Broadcast()
}

// nextRequest masks the first message, and joins to a debug line those that follow it about the same resource.
func (l *Logger) nextRequest(batch []message) (req *pulumirpc.LogRequest, rest []message) {
	first := batch[0]
	text, rest := []byte(first.mask(first.GetMessage())), batch[1:]
	for l.gathers && first.isDebug() && len(rest) > 0 && rest[0].isDebug() && rest[0].GetUrn() == first.GetUrn() && len(text) < gatherBytes {
		text, rest = append(append(text, '\n'), rest[0].mask(rest[0].GetMessage())...), rest[1:]
	}
	first.Message = strings.ToValidUTF8(string(text), "\uFFFD")
	if first.GetSeverity() >= pulumirpc.LogSeverity_WARNING {
		first.Message = Shorten(first.GetMessage(), LongestWarning)
	}
	return first.LogRequest, rest
}

func send(conn *grpc.ClientConn, req *pulumirpc.LogRequest) {
	if conn == nil {
		if req.GetSeverity() != pulumirpc.LogSeverity_DEBUG {
			fmt.Fprintf(realStderr, "%s: %s\n", strings.ToLower(req.GetSeverity().String()), req.GetMessage())
		}
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_, _ = pulumirpc.NewEngineClient(conn).Log(ctx, req) // with the engine gone, nobody is left to tell
}

// Flush waits until all that is not held has been sent.
func (l *Logger) Flush() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.startSending()
	for l.sending {
		l.idle.Wait()
	}
}

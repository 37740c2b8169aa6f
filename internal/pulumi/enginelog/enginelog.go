package enginelog

import (
	"fmt"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/planbridge/planbridge/internal/seam"
)

// Logger queues messages and sends them in order, so that a provider never waits for the engine.
type Logger struct {
	mask func(string) string
	// shown is the least level of a provider's log that the user sees without --debug.
	shown seam.Level
	// gathers is off for a user who asked for the log, and may need its last line before a crash.
	gathers bool

	mutex   sync.Mutex
	idle    *sync.Cond
	conn    *grpc.ClientConn
	queue   []message
	sending bool
	holds   []*Hold
	said    map[string]bool
	muted   bool
}

// message is masked only when it is sent, and in one pass. Masking a known secret earlier would cut
// up a longer one around it that is not known yet.
type message struct {
	*pulumirpc.LogRequest
	mask func(string) string
}

// New returns a logger that shows what TF_LOG asks for, and by default warnings and errors.
func New(mask func(string) string) *Logger {
	asked := seam.AskedLevel()
	l := &Logger{mask: mask, shown: max(asked, seam.Info), gathers: asked > seam.Info, said: map[string]bool{}}
	l.idle = sync.NewCond(&l.mutex)
	return l
}

// Connect names the engine. Until then, all but debug messages go to standard error.
func (l *Logger) Connect(address string) error {
	conn, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return fmt.Errorf("connecting to the engine: %w", err)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.conn != nil {
		_ = l.conn.Close() // that engine is gone
	}
	l.conn = conn
	clear(l.said)
	return nil
}

// Engine returns the engine that Connect named, or nil.
func (l *Logger) Engine() pulumirpc.EngineClient {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.conn == nil {
		return nil
	}
	return pulumirpc.NewEngineClient(l.conn)
}

// Mute drops every later message.
func (l *Logger) Mute() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.muted = true
}

// Say sends one of the bridge's own messages, unless it has been said about the resource before.
func (l *Logger) Say(severity pulumirpc.LogSeverity, urn, text string) {
	l.sayOnce(urn+"\n"+text, severity, urn, text)
}

// SayFirst is Say for a message that holds for many resources. Only the first of them gets it.
func (l *Logger) SayFirst(severity pulumirpc.LogSeverity, urn, text string) {
	l.sayOnce(text, severity, urn, text)
}

func (l *Logger) sayOnce(key string, severity pulumirpc.LogSeverity, urn, text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.said[key] {
		l.said[key] = true
		l.enqueue(message{&pulumirpc.LogRequest{Severity: severity, Urn: urn, Message: text}, l.mask})
	}
}

// The CLI shows a step as failed once an error is logged for it, but providers log errors that they
// recover from. A real failure comes as a diagnostic.
var severities = map[seam.Level]pulumirpc.LogSeverity{
	seam.Info:  pulumirpc.LogSeverity_INFO,
	seam.Warn:  pulumirpc.LogSeverity_WARNING,
	seam.Error: pulumirpc.LogSeverity_WARNING,
}

// Provider sends a line of the provider's log, with the given mask in place of the logger's.
func (l *Logger) Provider(level seam.Level, urn, line string, from Origin, mask func(string) string) {
	req := &pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_DEBUG, Urn: urn, Message: line}
	if level >= l.shown {
		req.Severity = severities[level]
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.holdOrSend(message{req, mask}, from)
}

// Close sends what is left and disconnects. Of lines whose calls have not ended, it sends the outlines.
func (l *Logger) Close() {
	l.mutex.Lock()
	for _, h := range l.holds {
		h.outlineUpTo(time.Now())
	}
	l.mutex.Unlock()
	l.Flush()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.conn != nil {
		_ = l.conn.Close() // nothing is lost if this fails
		l.conn = nil
	}
}

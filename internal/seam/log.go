package seam

import "context"

// Level is the importance of a log line, on Terraform's scale.
type Level uint8

// The levels, least important first.
const (
	Trace Level = iota
	Debug
	Info
	Warn
	Error
)

// Log takes one log line, which may hold secrets. It does not block.
type Log func(level Level, line string)

// Discard is a Log that drops every line.
func Discard(Level, string) {}

type logKey struct{}

// WithLog returns a context whose provider calls send their lines to log.
func WithLog(ctx context.Context, log Log) context.Context {
	return context.WithValue(ctx, logKey{}, log)
}

// LogTo returns the log of a call's context, or fallback when it has none.
func LogTo(ctx context.Context, fallback Log) Log {
	if log, ok := ctx.Value(logKey{}).(Log); ok {
		return log
	}
	return fallback
}

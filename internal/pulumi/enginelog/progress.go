package enginelog

import pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

// Progress shows how some work goes, with the given mask in place of the logger's. Unlike Say, it repeats itself.
func (l *Logger) Progress(text string, mask func(string) string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.enqueue(message{
		&pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_INFO, Message: text},
		func(text string) string { return Shorten(mask(text), LongestWarning) },
	})
}

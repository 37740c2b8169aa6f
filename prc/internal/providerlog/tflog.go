package providerlog

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"

	"github.com/planbridge/planbridge/internal/seam"
)

// Install returns a context in which tflog writes to log.
func (f Filter) Install(ctx context.Context, log seam.Log) context.Context {
	least := seam.Debug
	if f.Trace {
		least = seam.Trace
	}
	if f.SDK {
		ctx = context.WithValue(ctx, sdkKey, &logger{Logger: silent, log: log, least: least, module: "sdk"})
	}
	return context.WithValue(ctx, providerKey, &logger{Logger: silent, log: log, least: least, module: "provider"})
}

// The library's own constructors make loggers that write JSON to stderr, and it does not export the
// context keys that it finds them under. It does show a key to the context that it asks.
var (
	providerKey = keyAskedBy(tflog.Trace)
	sdkKey      = keyAskedBy(tfsdklog.Error)
)

func keyAskedBy(write func(context.Context, string, ...map[string]any)) any {
	probe := &keyProbe{Context: context.Background(), key: new(int)}
	write(probe, "")
	return probe.key
}

type keyProbe struct {
	context.Context
	key any
}

func (p *keyProbe) Value(key any) any {
	p.key = key
	return nil
}

var silent = hclog.NewNullLogger()

// logger is the part of hclog.Logger that tflog uses.
type logger struct {
	hclog.Logger
	log    seam.Log
	least  seam.Level
	module string
}

func (l *logger) Trace(text string, pairs ...any) { l.write(seam.Trace, text, pairs) }
func (l *logger) Debug(text string, pairs ...any) { l.write(seam.Debug, text, pairs) }
func (l *logger) Info(text string, pairs ...any)  { l.write(seam.Info, text, pairs) }
func (l *logger) Warn(text string, pairs ...any)  { l.write(seam.Warn, text, pairs) }
func (l *logger) Error(text string, pairs ...any) { l.write(seam.Error, text, pairs) }

// With drops its fields: tflog passes only a remark about an undeclared subsystem this way.
func (l *logger) With(...any) hclog.Logger { return l }

func (l *logger) Named(name string) hclog.Logger {
	named := *l
	named.module += "." + name
	return &named
}

func (l *logger) SetLevel(level hclog.Level) {
	l.least = max(l.least, seam.Level(level-hclog.Trace))
}

func (l *logger) write(level seam.Level, text string, pairs []any) {
	if level < l.least {
		return
	}
	fields := make(map[string]any, len(pairs)/2)
	for i := 1; i < len(pairs); i += 2 {
		fields[fmt.Sprint(pairs[i-1])] = pairs[i]
	}
	l.log(quieten(level, l.module, text), withFields(text, fields))
}

package course

import (
	"bytes"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func (t *tracker) followLookup(e *trace.Exchange, walk Walk) {
	switch e.Method {
	case trace.ReadData:
		t.addLookup(walk, append(t.takeWaiting(trace.ValidateData, e), e)...)
	case trace.Open:
		t.addLookup(walk, append(t.takeWaiting(trace.ValidateEphemeral, e), e)...)
	case trace.Function:
		// Terraform calls a function each time that it evaluates the expression.
		if !slices.ContainsFunc(t.Lookups, func(l *Lookup) bool { return l.Walk == walk && bytes.Equal(l.Calls[0].Raw.Request, e.Raw.Request) }) {
			t.addLookup(walk, e)
		}
	default:
		if l := OpenLookup(t.Lookups, e, func(l *Lookup) []*trace.Exchange { return l.Calls }); l != nil {
			l.Calls = append(l.Calls, e)
		}
	}
}

// OpenLookup returns the ephemeral resource that a call renews or closes, going by each one's calls so far, or nil.
func OpenLookup(lookups []*Lookup, e *trace.Exchange, callsOf func(*Lookup) []*trace.Exchange) *Lookup {
	return closest(lookups, func(l *Lookup) int {
		last := lastOf(callsOf(l), trace.Open, trace.Renew, trace.Close)
		switch {
		case l.Type != e.Type || last == nil || last.Method == trace.Close:
			return unlike
		case bytes.Equal(last.Response.Value("private").Bytes(), e.Request.Value("private").Bytes()):
			return 0
		}
		return 1
	})
}

func (t *tracker) addLookup(walk Walk, calls ...*trace.Exchange) {
	l := &Lookup{Type: calls[0].Type, Walk: walk, Calls: calls}
	switch calls[0].Method {
	case trace.Function:
		l.Kind, l.Label = shape.Function, "provider::"+t.instances[calls[0]].of.Name()+"::"+l.Type
	case trace.ValidateData, trace.ReadData:
		l.Kind, l.Label = shape.DataSource, "data."+l.Type
	default:
		l.Kind, l.Label = shape.Ephemeral, "ephemeral."+l.Type
	}
	l.Label = unique(l.Label, func(label string) bool {
		return slices.ContainsFunc(t.Lookups, func(other *Lookup) bool { return other.Walk == walk && other.Label == label })
	})
	t.Lookups = append(t.Lookups, l)
}

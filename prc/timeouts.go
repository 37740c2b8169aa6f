package prc

import (
	"context"
	"encoding/json"
	"time"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

// giveTimeout puts one operation's timeout where the provider looks for it: in SDKv2's private data, or else on loan.
// A legacy plan is SDKv2's, but a resource of that SDK can also ask for the strict checks.
func (r *Resource) giveTimeout(ctx context.Context, operation string, timeout time.Duration, private []byte, legacyPlan bool) ([]byte, lentTimeout) {
	switch {
	case timeout <= 0:
		return private, lentTimeout{}
	case legacyPlan || sdkprivate.IsSDKs(r.schema, private):
		return withTimeout(private, operation, timeout), lentTimeout{}
	}
	return private, r.lend(ctx, operation, timeout)
}

// withTimeout sets one operation's timeout where SDKv2 looks for it, and keeps all else.
func withTimeout(private []byte, operation string, timeout time.Duration) []byte {
	data, ok := sdkprivate.Parse(private)
	if !ok {
		return private
	}
	timeouts := map[string]json.RawMessage{}
	if json.Unmarshal(data[sdkprivate.TimeoutsKey], &timeouts) != nil || timeouts == nil {
		timeouts = map[string]json.RawMessage{}
	}
	// Raw messages that were just read, and an integer, always encode.
	timeouts[operation], _ = json.Marshal(timeout.Nanoseconds())
	data[sdkprivate.TimeoutsKey], _ = json.Marshal(timeouts)
	merged, _ := json.Marshal(data)
	return merged
}

const timeoutsField = "timeouts"

// lentTimeout is one operation's timeout for a provider that is not SDKv2. Such a provider reads it from the
// timeouts field of the values that it is sent. It is there for one call, so that it never shows as a change.
// The zero value lends nothing.
type lentTimeout struct {
	field     *tfschema.Node
	operation string
	timeout   time.Duration
}

// lend warns if the resource has no place for the timeout.
func (r *Resource) lend(ctx context.Context, operation string, timeout time.Duration) lentTimeout {
	if field := r.schema.Root.Field(timeoutsField); field != nil && field.Kind == tfschema.Object && field.Configurable() {
		if place := field.Field(operation); place != nil && place.Kind == tfschema.String {
			return lentTimeout{field, operation, timeout}
		}
	}
	diag.Warn(ctx, diag.Diagnostic{Own: true, Summary: "the custom " + operation + " timeout has no effect, as the provider takes none for this type"})
	return lentTimeout{}
}

// into returns an object's state or configuration with the timeout in it.
func (l lentTimeout) into(v normalize.Value) normalize.Value {
	if l.field == nil || v.IsNull() {
		return v
	}
	timeouts := tfvalue.Value(v).Get(timeoutsField)
	if !timeouts.IsPresent() {
		timeouts = tfvalue.ObjectOf(l.field, make([]tfvalue.Value, len(l.field.Fields)))
	}
	return normalize.Value(tfvalue.Value(v).With(timeoutsField, timeouts.With(l.operation, tfvalue.String(l.timeout.String()))))
}

// back takes the timeout out of an answer. Before is what it was put into.
func (l lentTimeout) back(answer, before normalize.Value) normalize.Value {
	timeouts, had := tfvalue.Value(answer).Get(timeoutsField), tfvalue.Value(before).Get(timeoutsField)
	if l.field == nil || !timeouts.IsPresent() {
		return answer
	}
	if had.IsNull() {
		timeouts = had
	} else {
		timeouts = timeouts.With(l.operation, had.Get(l.operation).WithoutUnknowns())
	}
	return normalize.Value(tfvalue.Value(answer).With(timeoutsField, timeouts))
}

package replay

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// equalIn returns the first of some calls that asks just what another does, or nil.
func equalIn(calls []*trace.Exchange, asked *trace.Exchange) *trace.Exchange {
	for _, e := range calls {
		if e.Method == asked.Method && e.Type == asked.Type && slices.EqualFunc(e.Fields, asked.Fields, sameField) {
			return e
		}
	}
	return nil
}

func sameField(a, b trace.Field) bool {
	if a.Raw != nil && bytes.Equal(a.Raw, b.Raw) {
		return true
	}
	x, y := a.Value(), b.Value()
	return x.IsNull() && y.IsNull() || unrefined(x).RawEquals(unrefined(y))
}

// unrefined drops what Terraform knows about an unknown value, which Pulumi cannot say.
func unrefined(v cty.Value) cty.Value {
	if v.IsWhollyKnown() {
		return v
	}
	plain, _ := cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if !v.IsKnown() {
			return cty.UnknownVal(v.Type()), nil
		}
		return v, nil
	})
	return plain
}

// echoed names, for each call that returns a state, the field that it is made from and the one that holds it.
var echoed = map[trace.Method]struct {
	from string
	to   protoreflect.Name
}{
	trace.Plan: {trace.Config, "planned_state"}, trace.Apply: {trace.PlannedState, "new_state"}, trace.Read: {"CurrentState", "new_state"},
}

// answerFromRecording gives the answer that Terraform got to its call of the same kind, whatever that call held.
func (l *line) answerFromRecording(about *subject, asked *trace.Exchange) (err error) {
	at := slices.IndexFunc(about.recorded, func(e *trace.Exchange) bool {
		return e.Method == asked.Method && e.Type == asked.Type && e.Operation() == asked.Operation()
	})
	answer := asked.Response
	switch {
	case about.adopted != nil && asked.Method == trace.Import:
		about.adopted.asImported(answer.Add("imported_resources"))
	case asked.Method == trace.Read && (at < 0 || about.rpc.Name != "Read" && equalIn(about.recorded, asked) == nil):
		// The bridge reads by itself now and then. As far as Terraform knows, nothing has changed.
		answer.SetPart("new_state", asked.Request.Part("current_state"))
		answer.SetBytes("private", asked.Request.Value("private").Bytes())
		answer.SetPart("new_identity", asked.Request.Part("current_identity"))
	case at < 0:
		return errNotRecorded
	default:
		answer, asked.Raw.Error = l.fitted(about.recorded[at], asked), about.recorded[at].Raw.Error
	}
	asked.Raw.Response, err = proto.Marshal(answer.Proto())
	return err
}

// fitted returns Terraform's answer as a provider would give it to Pulumi: an attribute that it merely repeated is
// repeated again. So what Pulumi is meant to send otherwise, such as timeouts, is not taken for a wrong result.
func (l *line) fitted(recorded, asked *trace.Exchange) stock.Message {
	answer := stock.Message{Message: proto.Clone(recorded.Response.Proto()).ProtoReflect()}
	if answer.Holds("renew_at") {
		answer.Clear(answer.Field("renew_at")) // that time has passed
	}
	echo, repeats := echoed[asked.Method]
	theirs, ours, result := recorded.Field(echo.from).Value(), asked.Field(echo.from).Value(), recorded.State.Value()
	if !repeats || sameField(recorded.Field(echo.from), asked.Field(echo.from)) ||
		slices.ContainsFunc([]cty.Value{theirs, ours, result}, func(v cty.Value) bool { return v.IsNull() || !v.IsKnown() || !v.Type().IsObjectType() }) {
		return answer
	}
	fields := result.AsValueMap()
	for name, field := range fields {
		if field.RawEquals(theirs.GetAttr(name)) && ours.GetAttr(name).IsWhollyKnown() {
			fields[name] = ours.GetAttr(name)
		}
	}
	if encoded, err := msgpack.Marshal(cty.ObjectVal(fields), l.provider.kit.schemas.StateType(asked.Type)); err == nil {
		answer.Edit(echo.to).SetBytes("msgpack", encoded)
	}
	return answer
}

// asImported writes a stored object as an importer would return it.
func (o *object) asImported(into stock.Message) {
	into.SetText("type_name", o.Type)
	into.SetPart("state", o.Last(course.Planning, trace.Upgrade).Response.Part("upgraded_state"))
	into.SetBytes("private", o.Stored.Private)
	used := cmp.Or(o.Last(course.Planning, trace.Read), o.Makes(course.Planning, trace.Plan, "update"),
		o.Makes(course.Planning, trace.Plan, "delete"), o.Makes(course.Applying, trace.Apply, "delete"))
	for _, field := range []protoreflect.Name{"current_identity", "prior_identity", "planned_identity"} {
		if used != nil && used.Request.Holds(field) {
			into.SetPart("identity", used.Request.Part(field))
		}
	}
}

// answers returns all the calls to a provider that have an answer.
func (p *replay) answers(provider string) []*trace.Exchange {
	p.lock.Lock()
	defer p.lock.Unlock()
	return slices.DeleteFunc(slices.Concat(p.course.Calls, p.extra), func(e *trace.Exchange) bool { return e.Raw.Provider != provider })
}

func (p *replay) keepExtra(e *trace.Exchange) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.extra, p.step.Extra = append(p.extra, e), append(p.step.Extra, e.Raw)
}

package prc_test

import (
	"fmt"
	"testing"

	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

const (
	small   = `{"id": "1", "name": "a", "size": "s"}`
	large   = `{"id": "1", "name": "a", "size": "l"}`
	pending = `{"id": "?", "name": "a", "size": "l"}`
	keyed   = `{"id": "1", "key": "k"}`
	wanted  = `{"name": "a", "size": "l"}`
)

var actions = map[prc.Action]string{prc.NoOp: "nothing", prc.Create: "create", prc.Update: "update", prc.Replace: "replace"}

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		name, prior, ignore string
		tainted             bool
		answers             []answer
		want                string
		asked               []string
	}{
		{name: "no prior object", answers: []answer{{state: pending}}, want: "create [] {id:?,name:a,size:l}", asked: []string{"plan null {name:a,size:l}"}},
		{name: "no change", prior: large, answers: []answer{{state: large}}, want: "nothing [] {id:1,name:a,size:l}"},
		{
			name: "a computed value is proposed again", prior: small, answers: []answer{{state: large}},
			want: "update [] {id:1,name:a,size:l}", asked: []string{"plan {id:1,name:a,size:s} {id:1,name:a,size:l}"},
		},
		{
			name: "a forcing path that stays forces nothing", prior: small, answers: []answer{{state: large, replace: []string{"name"}}},
			want: "update [] {id:1,name:a,size:l}",
		},
		{
			name: "a replacement plans its create too", prior: small, answers: []answer{{state: large, replace: []string{"size"}}, {state: pending}},
			want: "replace [size] {id:?,name:a,size:l}", asked: []string{"plan {id:1,name:a,size:s} {id:1,name:a,size:l}", "plan null {name:a,size:l}"},
		},
		{
			name: "a create that cannot be planned stops the replacement", prior: small,
			answers: []answer{{state: large, replace: []string{"size"}}, {fails: "no room"}}, want: "error: no room",
		},
		{
			name: "a write-only path always forces, and the create ignores nothing", prior: small, ignore: "size",
			answers: []answer{{state: small, replace: []string{"key"}}, {state: pending}},
			want:    "replace [key] {id:?,name:a,size:l}", asked: []string{"plan {id:1,name:a,size:s} {id:1,name:a,size:s}", "plan null {name:a,size:l}"},
		},
		{
			name: "a tainted object is planned as a new one", prior: large, tainted: true, answers: []answer{{state: pending}},
			want: "replace [] {id:?,name:a,size:l}", asked: []string{"plan null {name:a,size:l}"},
		},
		{
			name: "SDKv2 cannot bring an ignored change back", prior: small, ignore: "size", answers: []answer{{state: large, legacy: true}},
			want: "nothing [] {id:1,name:a,size:s}",
		},
		{name: "a plan may not contradict the program", answers: []answer{{state: small}}, want: "error: size: the provider produced an invalid plan"},
		{name: "but SDKv2's may", answers: []answer{{state: small, legacy: true}}, want: "create [] {id:1,name:a,size:s}"},
		{name: "not even that may hold a write-only value", answers: []answer{{state: keyed, legacy: true}}, want: "error: key: the provider produced an invalid plan"},
		{name: "a forcing path must exist", prior: small, answers: []answer{{state: large, replace: []string{"lid"}}}, want: "error: does not exist"},
		{name: "a plan must have an object", answers: []answer{{}}, want: "error: planned no object"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &scripted{t: t, answers: c.answers}
			change := prc.Change{Prior: prc.Object{Value: s.value(c.prior), Tainted: c.tainted}, Config: s.value(wanted)}
			if c.ignore != "" {
				change.Ignore = []normalize.Path{normalize.Path{}.Key(c.ignore)}
			}
			plan, err := s.resource().Plan(t.Context(), change)
			got := ""
			if err == nil {
				got = fmt.Sprint(actions[plan.Action], " ", plan.ReplacedBy, " ", show(plan.Planned.Value))
			}
			s.want(got, err, c.want)
			s.wantAsked(c.asked)
		})
	}
}

func TestApply(t *testing.T) {
	create, update := answer{state: pending}, answer{state: large}
	for _, c := range []struct {
		name, prior string
		answers     []answer
		want        string
	}{
		{"a create", "", []answer{create, {state: large}}, "{id:1,name:a,size:l}"},
		{"an empty plan is not applied", large, []answer{update}, "{id:1,name:a,size:l}"},
		{"nor is a replacement", small, []answer{{state: large, replace: []string{"size"}}, create}, "{id:1,name:a,size:s} error: needs a replacement"},
		{"a create that fails early leaves nothing", "", []answer{create, {fails: "denied"}}, "error: denied"},
		{"one that fails late leaves a tainted object", "", []answer{create, {state: large, fails: "timeout"}}, "tainted {id:1,name:a,size:l} error: timeout"},
		{"a failed update with no answer keeps the prior object", small, []answer{update, {fails: "denied"}}, "{id:1,name:a,size:s} error: denied"},
		{"one with an answer keeps that, untainted", small, []answer{update, {state: large, fails: "timeout"}}, "{id:1,name:a,size:l} error: timeout"},
		{"an unknown is stored as null", "", []answer{create, {state: pending}}, "tainted {name:a,size:l} error: left values unknown"},
		{"a result may not contradict the plan", "", []answer{create, {state: small}}, "tainted {id:1,name:a,size:s} error: inconsistent result"},
		{"but SDKv2's may", "", []answer{create, {state: small, legacy: true}}, "{id:1,name:a,size:s}"},
		{"a write-only value is a fault, and is not kept", "", []answer{create, {state: `{"id": "1", "key": "k"}`, legacy: true}}, "tainted {id:1} error: write-only"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &scripted{t: t, answers: c.answers}
			r := s.resource()
			object, err := r.Apply(t.Context(), must(r.Plan(t.Context(), prc.Change{Prior: prc.Object{Value: s.value(c.prior)}, Config: s.value(wanted)})), 0)
			s.want(showObject(object), err, c.want)
		})
	}
}

func TestDelete(t *testing.T) {
	for _, c := range []struct {
		name    string
		plans   bool
		answers []answer
		want    string
		asked   []string
	}{
		{"with no plan", false, []answer{{}}, "", []string{"apply null"}},
		{"with one, if the provider asks", true, []answer{{}, {}}, "", []string{"plan {id:1,name:a,size:s} null", "apply null"}},
		{"which can refuse it", true, []answer{{fails: "in use"}}, "error: in use", nil},
		{"an object may not be left", false, []answer{{state: small}}, "error: an object after the delete", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &scripted{t: t, answers: c.answers}
			s.capabilities.PlanDestroy = c.plans
			s.want("", s.resource().Delete(t.Context(), prc.Object{Value: s.value(small)}, 0), c.want)
			s.wantAsked(c.asked)
		})
	}
}

func TestRead(t *testing.T) {
	for name, c := range map[string]struct {
		answer answer
		want   string
	}{
		"a taint outlasts it":    {answer{state: large}, "tainted {id:1,name:a,size:l}"},
		"the object is gone":     {answer{}, ""},
		"a failure is not that":  {answer{fails: "denied"}, "error: denied"},
		"nothing may be unknown": {answer{state: pending}, "error: left values unknown"},
		"or be write-only":       {answer{state: keyed}, "error: write-only"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &scripted{t: t, answers: []answer{c.answer}}
			object, err := s.resource().Read(t.Context(), prc.Object{Value: s.value(small), Tainted: true}, 0)
			s.want(showObject(object), err, c.want)
		})
	}
}

func TestImport(t *testing.T) {
	for name, c := range map[string]struct {
		answers []answer
		want    string
	}{
		"nothing":                        {nil, ""},
		"one object, whatever its ID":    {[]answer{{state: `{"id": "other"}`}}, "{id:other}"},
		"a write-only value":             {[]answer{{state: keyed}}, "error: write-only"},
		"of several, that with the ID":   {[]answer{{state: `{"id": "2"}`}, {state: `{"id": "1"}`}}, "{id:1}"},
		"of several, none that has none": {[]answer{{state: `{"id": "2"}`}, {state: `{"id": "3"}`}}, "error: none with that ID"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &scripted{t: t, answers: c.answers}
			object, err := s.resource().Import(t.Context(), "1", normalize.Null())
			s.want(showObject(object), err, c.want)
		})
	}
}

func TestUpgrade(t *testing.T) {
	for _, c := range []struct {
		name, typeName string
		version        int64
		moves          bool
		answers        []answer
		want           string
		asked          []string
	}{
		{"the same version loses dropped fields", "box", 1, false, []answer{{state: small}}, "{id:1,name:a,size:s}", []string{"upgrade 1 {id:1}"}},
		{"an older one keeps them for its upgrader", "box", 0, false, []answer{{state: small}}, "{id:1,name:a,size:s}", []string{"upgrade 0 {id:1,lid:open}"}},
		{"a newer one is refused", "box", 2, false, nil, "error: a newer provider", nil},
		{"no object is an error", "box", 1, false, []answer{{}}, "error: returned no object", nil},
		{"so is a write-only value", "box", 1, false, []answer{{state: keyed}}, "error: write-only", nil},
		{"another type is moved", "crate", 5, true, []answer{{state: small}}, "{id:1,name:a,size:s}", []string{"move crate"}},
		{"if the provider can", "crate", 5, false, nil, "error: cannot turn into a box", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &scripted{t: t, answers: c.answers}
			s.capabilities.MoveResourceState = c.moves
			saved := normalize.Map(map[string]normalize.Value{"id": normalize.String("1"), "lid": normalize.String("open")})
			object, err := s.resource().Upgrade(t.Context(), prc.Stored{Object: prc.Object{Value: saved}, Type: c.typeName, Version: c.version})
			s.want(showObject(object), err, c.want)
			s.wantAsked(c.asked)
		})
	}
}

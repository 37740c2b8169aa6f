package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/fixture/workload"
)

// A driver sends one plugin the engine's requests about one program, and checks the answers.
type driver struct {
	*plugin
	token string
	// reportsStatus says that the provider has the workloads' status output.
	reportsStatus bool

	steady, first, second revision
	steadyObject          *pulumirpc.CreateResponse
	requests              int
}

// A revision is a resource's inputs, as the program gives them and as Check returned them.
type revision struct{ given, checked *structpb.Struct }

func newDriver(p *plugin, program workload.Program) *driver {
	return &driver{
		plugin: p, token: program.Token, reportsStatus: workload.Providers[providerOf(program)] != nil,
		steady: revision{given: toStruct(named(program, "steady", 0))},
		first:  revision{given: toStruct(named(program, "cycle", 0))},
		second: revision{given: toStruct(named(program, "cycle", 1))},
	}
}

func providerOf(program workload.Program) string {
	provider, _, _ := strings.Cut(program.Token, ":")
	return provider
}

func named(program workload.Program, name string, revision int) workload.Inputs {
	inputs := program.Inputs(revision)
	inputs["name"] = name
	return inputs
}

// nextURN is new each time, as in a stack, so that nothing kept by URN makes a repeat cheaper.
func (d *driver) nextURN(name string) string {
	d.requests++
	return urnOf(d.token, fmt.Sprint(name, d.requests))
}

func (d *driver) check(urn string, r *revision) error {
	resp, err := d.Check(ctx, &pulumirpc.CheckRequest{Urn: urn, Olds: r.checked, News: r.given, RandomSeed: make([]byte, 32)})
	r.checked = resp.GetInputs()
	return cmp.Or(err, failureOf(resp))
}

func (d *driver) diff(urn string, object *pulumirpc.CreateResponse, old, next revision, want pulumirpc.DiffResponse_DiffChanges) error {
	resp, err := d.Diff(ctx, &pulumirpc.DiffRequest{
		Urn: urn, Id: object.GetId(), Olds: object.GetProperties(), OldInputs: old.checked, News: next.checked,
	})
	if err == nil && (resp.GetChanges() != want || len(resp.GetReplaces()) > 0) {
		err = fmt.Errorf("the diff is %v replacing %v, not %v", resp.GetChanges(), resp.GetReplaces(), want)
	}
	return err
}

func (d *driver) create(urn string, r revision) (*pulumirpc.CreateResponse, error) {
	resp, err := d.Create(ctx, &pulumirpc.CreateRequest{Urn: urn, Properties: r.checked})
	if err != nil {
		return nil, err
	}
	return resp, d.verify(resp.GetProperties(), r, "created")
}

// prepare creates the object that unchanged asks about.
func (d *driver) prepare() (err error) {
	urn := d.nextURN("steady")
	if err = d.check(urn, &d.steady); err == nil {
		d.steadyObject, err = d.create(urn, d.steady)
	}
	return err
}

// unchanged is what a preview asks about a resource that stays as it is.
func (d *driver) unchanged() error {
	urn := d.nextURN("steady")
	if err := d.check(urn, &d.steady); err != nil {
		return err
	}
	return d.diff(urn, d.steadyObject, d.steady, d.steady, pulumirpc.DiffResponse_DIFF_NONE)
}

// cycle creates, updates and deletes an object. The first time, which is never measured, it also makes
// the Checks and the Diff that come before those.
func (d *driver) cycle() error {
	urn, firstTime := d.nextURN("cycle"), d.first.checked == nil
	if firstTime {
		if err := errors.Join(d.check(urn, &d.first), d.check(urnOf(d.token, "changed"), &d.second)); err != nil {
			return err
		}
	}
	object, err := d.create(urn, d.first)
	if err == nil && firstTime {
		err = d.diff(urn, object, d.first, d.second, pulumirpc.DiffResponse_DIFF_SOME)
	}
	if err != nil {
		return err
	}
	updated, err := d.Update(ctx, &pulumirpc.UpdateRequest{
		Urn: urn, Id: object.GetId(), Olds: object.GetProperties(), OldInputs: d.first.checked, News: d.second.checked,
	})
	if err = cmp.Or(err, d.verify(updated.GetProperties(), d.second, "updated")); err != nil {
		return err
	}
	_, err = d.Delete(ctx, &pulumirpc.DeleteRequest{Urn: urn, Id: object.GetId(), Properties: updated.GetProperties(), OldInputs: d.second.checked})
	return err
}

// verify checks that outputs hold every input.
func (d *driver) verify(outputs *structpb.Struct, r revision, status string) error {
	for name, input := range r.given.GetFields() {
		if canonical(input) != canonical(outputs.GetFields()[name]) {
			return fmt.Errorf("once %s, the output %s is not its input", status, name)
		}
	}
	if got := outputs.GetFields()["status"].GetStringValue(); d.reportsStatus && got != status {
		return fmt.Errorf("the status is %q, not %q", got, status)
	}
	return nil
}

// canonical spells a value with the elements of its lists, which are all sets, in order.
func canonical(v *structpb.Value) string {
	var parts []string
	for _, elem := range v.GetListValue().GetValues() {
		parts = append(parts, canonical(elem))
	}
	for key, field := range v.GetStructValue().GetFields() {
		parts = append(parts, key+":"+canonical(field))
	}
	if parts == nil {
		return fmt.Sprintf("%T %[1]v", v.AsInterface())
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// An adoption is an object that exists already.
type adoption struct {
	name, title         string
	token, typeName, id string
	settings            workload.Inputs
	providerBlock       string
}

func importRows() []row {
	fields := func(a adoption) func(*bench) error {
		return func(b *bench) error {
			path, err := b.plugins.executable(fieldsProvider)
			if err != nil {
				return err
			}
			return b.adopt(release{"fields", "1.0.0", path, []string{side.FieldsVariable + "=" + strconv.Itoa(b.shrunk(500))}}, a)
		}
	}
	return []row{
		{"import/wafv2", func(b *bench) error {
			return b.withAWS(ruleGroupAPI(), func(r release) error { return b.adopt(r, ruleGroup) })
		}, once},
		{"import/fields", fields(adoption{name: "fields", title: "500 fields", token: "fields:index/texts:Texts", typeName: "fields_texts", id: "it"}), costly},
		{"import/sets", fields(adoption{name: "sets", title: "500 sets", token: "fields:index/sets:Sets", typeName: "fields_sets", id: "it"}), costly},
	}
}

// adopt measures an import on each side. The floor is the provider's importer and read, with no search for inputs.
func (b *bench) adopt(r release, a adoption) error {
	var w *workspace
	inputs := map[side.Side]*structpb.Struct{}
	sides := b.among(side.Planbridge, side.Before, side.Terraform, side.Floor)
	err := each(sides, func(s side.Side) (err error) {
		if s == side.Terraform {
			w, err = b.newWorkspace("import-"+a.name, r, a.providerBlock+fmt.Sprintf("import {\n  to = %s.it\n  id = %q\n}\n", a.typeName, a.id))
			return err
		}
		_, err = b.withConfigured(s, r, a, func(*driver) error { return nil }) // to fill the caches
		return err
	})
	if err != nil {
		return err
	}
	err = b.interleave(sides, func(s side.Side) (err error) {
		var used usage
		if s == side.Terraform {
			const generated = "generated.tf"
			defer os.Remove(filepath.Join(w.dir, generated))
			used, err = measureTree(func() error { return w.run("1 to import", "plan", "-generate-config-out="+generated) })
		} else {
			used, err = b.withConfigured(s, r, a, func(d *driver) (err error) {
				inputs[s], err = b.read(s, d, a)
				return err
			})
		}
		if err == nil && s != side.Floor {
			b.report.note(imports, a.title+": from the start to the plan", timeUnit, s, used.cpu)
		}
		return err
	})
	if now, before := inputs[side.Planbridge], inputs[side.Before]; err == nil && now != nil && before != nil && !proto.Equal(now, before) {
		return fmt.Errorf("the inputs are\n%v\nand before they were\n%v", now, before)
	}
	return err
}

// withConfigured measures a no-code plugin and its provider from their start to the end of use.
func (b *bench) withConfigured(s side.Side, r release, a adoption, use func(*driver) error) (usage, error) {
	executable, err := b.noCode(s)
	if err != nil {
		return usage{}, err
	}
	return measureTree(func() error {
		p, _, err := b.launchFor(r, executable, b.folder("cache", "import"))
		if err != nil {
			return err
		}
		defer p.stop()
		if err := p.configure(r.name, a.settings); err != nil {
			return err
		}
		return use(&driver{plugin: p, token: a.token})
	})
}

// read imports an object, and makes sure that its inputs plan no change.
func (b *bench) read(s side.Side, d *driver, a adoption) (*structpb.Struct, error) {
	req := &pulumirpc.ReadRequest{Urn: d.nextURN("found"), Id: a.id}
	if s == side.Floor { // a `get` with a lookup value
		req.Properties = toStruct(workload.Inputs{"name": "rules"})
	}
	before := cpuSoFar()
	found, err := d.Read(ctx, req)
	if err != nil || found.GetId() == "" {
		return nil, cmp.Or(err, errors.New("the object was not found"))
	}
	b.report.note(imports, a.title+": Read", timeUnit, s, cpuSoFar()-before)
	if s == side.Floor {
		return found.GetInputs(), nil
	}
	imported := revision{given: found.GetInputs()}
	if err := d.check(req.GetUrn(), &imported); err != nil {
		return nil, err
	}
	object := &pulumirpc.CreateResponse{Id: found.GetId(), Properties: found.GetProperties()}
	return found.GetInputs(), d.diff(req.GetUrn(), object, imported, imported, pulumirpc.DiffResponse_DIFF_NONE)
}

package bridge_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/internal/limit"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// storedObject is a resource as the engine holds it. Each of its calls goes to a new server, as a new run's would.
type storedObject struct {
	t               *testing.T
	pkg             bridge.Package
	token, id       string
	inputs, outputs *structpb.Struct
}

func properties(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	return st.Property(t, text).GetStructValue()
}

func createStored(t *testing.T, pkg bridge.Package, token, inputs string) storedObject {
	t.Helper()
	o := storedObject{t: t, pkg: pkg, token: token, inputs: properties(t, inputs)}
	created, err := o.server().Create(t.Context(), &pulumirpc.CreateRequest{Urn: o.urn(), Properties: o.inputs})
	clitest.Check(t, err)
	o.id, o.outputs = created.GetId(), created.GetProperties()
	return o
}

func (o storedObject) urn() string { return "urn:pulumi:test::" + o.t.Name() + "::" + o.token + "::it" }

func (o storedObject) server() bridge.Server {
	server := bridge.New(o.pkg)
	o.t.Cleanup(server.Close)
	_, err := server.Configure(o.t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(o.t, err)
	return server
}

func (o storedObject) diff(news *structpb.Struct) (*pulumirpc.DiffResponse, error) {
	return o.server().Diff(o.t.Context(), &pulumirpc.DiffRequest{Urn: o.urn(), Id: o.id, Olds: o.outputs, OldInputs: o.inputs, News: news})
}

func (o storedObject) update(news *structpb.Struct) (*pulumirpc.UpdateResponse, error) {
	return o.server().Update(o.t.Context(), &pulumirpc.UpdateRequest{Urn: o.urn(), Id: o.id, Olds: o.outputs, OldInputs: o.inputs, News: news})
}

func (o storedObject) refresh() (*pulumirpc.ReadResponse, error) {
	return o.server().Read(o.t.Context(), &pulumirpc.ReadRequest{Urn: o.urn(), Id: o.id, Properties: o.outputs, Inputs: o.inputs})
}

func (o storedObject) destroy() error {
	_, err := o.server().Delete(o.t.Context(), &pulumirpc.DeleteRequest{Urn: o.urn(), Id: o.id, Properties: o.outputs, OldInputs: o.inputs, Timeout: 60})
	return err
}

// edited returns a copy in which the output at a dotted path has the given JSON. With none, it is removed.
func (o storedObject) edited(pairs ...string) storedObject {
	o.outputs = proto.CloneOf(o.outputs)
	for i := 0; i < len(pairs); i += 2 {
		fields, key := o.outputs.GetFields(), pairs[i]
		if outer, inner, nested := strings.Cut(key, "."); nested {
			fields, key = fields[outer].GetStructValue().GetFields(), inner
		}
		if delete(fields, key); pairs[i+1] != "" {
			fields[key] = st.Property(o.t, pairs[i+1])
		}
	}
	return o
}

const sealPath = state.Key + ".seal"

// wantRefused makes every call that takes stored state.
func (o storedObject) wantRefused(what, message string) {
	o.t.Helper()
	_, diffErr := o.diff(o.inputs)
	_, updateErr := o.update(o.inputs)
	_, readErr := o.refresh()
	for call, err := range map[string]error{"Diff": diffErr, "Update": updateErr, "Read": readErr, "Delete": o.destroy()} {
		if err == nil || !strings.Contains(err.Error(), message) || !strings.Contains(err.Error(), `"it"`) {
			o.t.Errorf("%s: %s gives %v, want %q", what, call, err, message)
		}
	}
}

func (o storedObject) wantUnchanged(what string, news *structpb.Struct) {
	o.t.Helper()
	if resp, err := o.diff(news); err != nil || resp.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
		o.t.Errorf("%s: got %v, %v", what, resp, err)
	}
}

const trunkToken, boxToken = "loft:index/trunk:Trunk", "attic:index/box:Box"

// loft is an SDKv2 provider of trunks. Version 0 of their schema had the size in kilobytes, and version 1 has bytes.
func loft(identifies bool) bridge.Package {
	trunk := &schema.Resource{
		SchemaVersion: 1, UseJSONNumber: true,
		Timeouts: &schema.ResourceTimeout{Create: new(time.Minute)},
		Schema: map[string]*schema.Schema{
			"size":   {Type: schema.TypeInt, Required: true, ForceNew: true},
			"note":   {Type: schema.TypeString, Optional: true},
			"serial": {Type: schema.TypeInt, Computed: true},
			"tag":    {Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString}},
		},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId("t1")
			return diag.FromErr(d.Set("serial", 2961068737224365485))
		},
		ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
	}
	trunk.StateUpgraders = []schema.StateUpgrader{{
		Type: trunk.CoreConfigSchema().ImpliedType(),
		Upgrade: func(_ context.Context, stored map[string]any, _ any) (map[string]any, error) {
			stored["size"] = fmt.Sprint(stored["size"], "000")
			return stored, nil
		},
	}}
	if identifies {
		trunk.Identity = &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{"shelf": {Type: schema.TypeString, RequiredForImport: true}}
		}}
		trunk.ReadContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			identity, err := d.Identity()
			if err != nil || d.Get("note") == "unreadable" {
				return diag.Errorf("the lid is stuck")
			}
			return diag.FromErr(identity.Set("shelf", "top"))
		}
	}
	return bridge.Package{Name: "loft", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"loft_trunk": trunk}}
	})}
}

func TestAnyDamageToTheEnvelopeIsRefusedByName(t *testing.T) {
	trunk := createStored(t, loft(false), trunkToken, `{"size": 3, "tags": ["a"]}`)
	keys := maps.Clone(trunk.outputs.GetFields()[state.Key].GetStructValue().GetFields())
	if len(keys) != 7 {
		t.Fatalf("the envelope has only %v", keys)
	}
	keys["tainted"] = nil
	for key := range keys {
		for _, edit := range []string{"", `0`, `"x"`, `"true"`, `true`, `[]`, `{}`, `"{}"`, `{"!": "{}"}`, `"loft_other"`} {
			if edit != "" || key != "tainted" && key != "seal" {
				trunk.edited(state.Key+"."+key, edit).wantRefused(key+" as "+edit, "the stored output __planbridge is damaged")
			}
		}
	}
	for _, edit := range []string{`null`, `{}`, `"x"`, `[]`} {
		trunk.edited(state.Key, edit).wantRefused("the envelope as "+edit, "the stored output __planbridge is damaged")
	}
	trunk.edited(state.Key+".schema", `2`).wantRefused("a later version", "written by a newer provider")
}

func TestALostOutputIsRefusedByName(t *testing.T) {
	trunk := createStored(t, loft(false), trunkToken, `{"size": 3, "tags": ["a"]}`)
	for _, name := range []string{"id", "size", "serial", "tags"} {
		trunk.edited(name, "").wantRefused("no "+name, "the stored state lacks an output ("+name+")")
	}
	for _, id := range []string{`null`, `""`} {
		trunk.edited("id", id).wantRefused("the id "+id, "the stored output id is missing or empty")
	}
	trunk.edited("id", "", "size", "", "serial", "", "tags", "", "note", "").wantRefused("only the envelope", "the stored state has no outputs")
	trunk.edited("note", "").wantUnchanged("a null output left out", trunk.inputs)
	trunk.edited("serial", `7`).wantUnchanged("an edited output", trunk.inputs)

	trunk.outputs = nil
	if _, err := trunk.diff(trunk.inputs); err == nil || trunk.destroy() == nil {
		t.Error("state with no outputs was used")
	}
}

// The first release wrote no seal.
func TestDamageIsFoundWithoutASealWhereItCanBe(t *testing.T) {
	trunk := createStored(t, loft(false), trunkToken, `{"size": 3, "tags": ["a"]}`).edited(sealPath, "")
	trunk.edited(state.Key+".schema", "").wantRefused("no version", "damaged (it has no schema version)")
	trunk.edited(state.Key+".tainted", `"true"`).wantRefused("a taint as text", "damaged (tainted)")
	trunk.edited(state.Key+".private", `"x"`).wantRefused("private data that is no JSON", "damaged (private)")
	trunk.edited("id", "").wantRefused("no id", "the stored output id is missing or empty")
	trunk.edited(state.Key+".layout", "").wantUnchanged("no layout", trunk.inputs)
	if read, err := trunk.refresh(); err != nil || !proto.Equal(read.GetProperties(), trunk.outputs) {
		t.Errorf("a refresh that found nothing new stored %v, %v", read.GetProperties(), err)
	}
}

func TestAFrameworkResourceThatLostItsIDGetsPulumis(t *testing.T) {
	a := newAttic()
	clitest.Check(t, createStored(t, a.pkg(), boxToken, `{"label": "a"}`).edited("id", `null`).destroy())
	if got := <-a.deleted; got.id != "box-1" {
		t.Errorf("the provider deleted %v", got)
	}
}

func TestOutputsWithNoEnvelopeAreVersionZeroOnlyOnEvidence(t *testing.T) {
	bare := createStored(t, loft(false), trunkToken, `{"size": 3}`).edited(state.Key, "")
	bare.wantRefused("no sign", "to name its schema version, and an upgrade from version 0 would change size")
	bare.edited("__meta", `"{\"schema_version\":\"1\"}"`).wantUnchanged("the remedy", bare.inputs)

	upgraded := properties(t, `{"size": 3000}`)
	bare.wantUnchanged("a program that has the upgraded value", upgraded)
	for what, signed := range map[string]storedObject{
		"a delta":              bare.edited("__pulumi_raw_state_delta", `null`),
		"a field that is gone": bare.edited("colour", `"red"`),
		"the defaults":         {t, bare.pkg, bare.token, bare.id, properties(t, `{"size": 3, "__defaults": []}`), bare.outputs},
	} {
		if read, err := signed.refresh(); err != nil || read.GetProperties().GetFields()["size"].GetNumberValue() != 3000 {
			t.Errorf("with %s, got %v, %v", what, read, err)
		}
	}
}

func TestTheSignOfTheOtherBridgeOutlivesAnUpdateWithNoChange(t *testing.T) {
	o := storedObject{t: t, pkg: loft(false), token: trunkToken}
	checked, err := o.server().Check(t.Context(), &pulumirpc.CheckRequest{
		Urn: o.urn(), Olds: properties(t, `{"size": 3, "__defaults": []}`), News: properties(t, `{"size": 3000}`),
	})
	if err != nil || state.NamesNoVersion(nil, checked.GetInputs()) {
		t.Errorf("got %v, %v", checked, err)
	}
}

func TestStateOfAnotherTypeMovesOnlyThroughAnAlias(t *testing.T) {
	a := newAttic()
	sealed := createStored(t, a.pkg(), boxToken, `{"label": "a"}`)
	a.types = []string{"attic_box", "attic_crate"}
	for what, o := range map[string]storedObject{"sealed": sealed, "unsealed": sealed.edited(sealPath, "")} {
		o.pkg.Resources = map[string]override.Resource{"attic_crate": {Token: boxToken}, "attic_box": {Token: "attic:index/old:Old"}}
		o.wantRefused(what, "give the resource the type attic:index/old:Old")
		o.wantRefused(what, "that of a attic_box, but this type now stands for attic_crate, so the object was left alone")

		byUser, byAuthor := o, o
		byUser.token, byUser.pkg.Resources = "attic:index/crate:Crate", nil
		byAuthor.pkg.Resources = map[string]override.Resource{"attic_crate": {Aliases: []string{boxToken}}, "attic_box": {Omit: true}}
		onPurpose := o
		onPurpose.pkg.Resources = map[string]override.Resource{"attic_crate": {Token: boxToken, Aliases: []string{boxToken}}, "attic_box": {Omit: true}}
		for _, aliased := range []storedObject{byUser, byAuthor, onPurpose} {
			moved, err := aliased.update(o.inputs)
			if got := prop.Get(moved.GetProperties().GetFields()[state.Key], "type").GetStringValue(); err != nil || got != "attic_crate" {
				t.Errorf("%s, as %s: moved to %q, %v", what, aliased.token, got, err)
			}
		}
	}
	if len(a.deleted) > 0 {
		t.Error("an object was deleted")
	}
}

func TestAnSDKObjectWithNoIdentityIsReadFirst(t *testing.T) {
	ours := createStored(t, loft(false), trunkToken, `{"size": 3}`)
	ours.pkg = loft(true)
	for what, o := range map[string]storedObject{
		"ours": ours, "pulumi-terraform-bridge's": ours.edited(state.Key, "", "__meta", `"{\"schema_version\":\"1\"}"`),
	} {
		o.wantUnchanged(what, o.inputs)
		updated, err := o.update(properties(t, `{"size": 3, "note": "new"}`))
		if secret := prop.Plain(prop.Get(updated.GetProperties().GetFields()[state.Key], "secret")); !strings.Contains(secret.GetStringValue(), `"shelf":"top"`) {
			t.Errorf("%s: the update stored %v, %v", what, updated, err)
		}
		clitest.Check(t, o.destroy())
	}
	ours.edited("note", `"unreadable"`).wantUnchanged("a read that fails", properties(t, `{"size": 3, "note": "unreadable"}`))
}

func TestAFrameworkObjectWithNoIdentityIsReadFirst(t *testing.T) {
	a := newAttic()
	o := createStored(t, a.pkg(), boxToken, `{"label": "a"}`)
	a.identifies = true
	o.pkg = a.pkg()
	_, err := o.update(properties(t, `{"label": "b"}`))
	clitest.Check(t, err)
	clitest.Check(t, o.destroy())
	if got := <-a.deleted; got.identity != "top" {
		t.Errorf("the provider deleted %v", got)
	}
}

func TestATimeoutCostsAFrameworkResourceNoPrivateData(t *testing.T) {
	a := newAttic()
	clitest.Check(t, createStored(t, a.pkg(), boxToken, `{"label": "a"}`).destroy())
	if got := <-a.deleted; got.private != "brass" {
		t.Errorf("the provider deleted %v", got)
	}
}

func TestAnObjectWithADeepOutputCanBeDestroyed(t *testing.T) {
	t.Parallel()
	a := newAttic()
	for range limit.Depth + 1 {
		a.content = tftypes.NewValue(tftypes.List{ElementType: a.content.Type()}, []tftypes.Value{a.content})
	}
	o := createStored(t, a.pkg(), boxToken, `{"label": "a"}`)
	clitest.Check(t, o.destroy())
	if got := <-a.deleted; got.content.String() != a.content.String() {
		t.Error("the provider deleted another content")
	}
}

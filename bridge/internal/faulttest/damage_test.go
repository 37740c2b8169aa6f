package faulttest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/internal/limit"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

const (
	palletURN    = "urn:pulumi:test::test::yard:index/pallet:Pallet::one"
	palletInputs = `{"weight": 2, "token": "open-sesame", "tags": {"a.b": "c"}, "words": ["x"],
		"wrap": {"layers": [{"depth": 1, "seal": {"code": "k"}}, {"depth": 2}]}}`
)

// serveYard serves a resource with every kind of nesting that stored state has to undo.
func serveYard(t testing.TB) bridge.Server {
	block := func(kind schema.ValueType, maxItems int, fields map[string]*schema.Schema) *schema.Schema {
		return &schema.Schema{Type: kind, Optional: true, MaxItems: maxItems, Elem: &schema.Resource{Schema: fields}}
	}
	server, _ := serve(t, bridge.Package{Name: "yard", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"yard_pallet": {
			SchemaVersion: 1, UseJSONNumber: true,
			Schema: map[string]*schema.Schema{
				"weight": {Type: schema.TypeInt, Optional: true},
				"serial": {Type: schema.TypeInt, Computed: true},
				"token":  {Type: schema.TypeString, Optional: true, Sensitive: true},
				"tags":   {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
				"word":   {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
				"wrap": block(schema.TypeList, 1, map[string]*schema.Schema{"layer": block(schema.TypeSet, 0, map[string]*schema.Schema{
					"depth": {Type: schema.TypeInt, Required: true},
					"seal":  block(schema.TypeList, 1, map[string]*schema.Schema{"code": {Type: schema.TypeString, Optional: true}}),
				})}),
			},
			CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				d.SetId("p1")
				return diag.FromErr(d.Set("serial", 2961068737224365485))
			},
			ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		}}}
	})})
	return server
}

func parse(text string) (*structpb.Struct, bool) {
	parsed := &structpb.Struct{}
	return parsed, parsed.UnmarshalJSON([]byte(text)) == nil
}

func createPallet(t testing.TB, server bridge.Server) (inputs, outputs *structpb.Struct) {
	t.Helper()
	inputs, _ = parse(palletInputs)
	created, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: palletURN, Properties: inputs})
	if err != nil {
		t.Fatal(err)
	}
	return inputs, created.GetProperties()
}

// useState makes every call that takes stored state. Each may refuse it, but only with a message.
func useState(t *testing.T, server bridge.Server, inputs, outputs *structpb.Struct, ignore ...string) {
	ctx := t.Context()
	_, diffErr := server.Diff(ctx, &pulumirpc.DiffRequest{Urn: palletURN, Id: "p1", Olds: outputs, OldInputs: inputs, News: inputs, IgnoreChanges: ignore})
	_, updateErr := server.Update(ctx, &pulumirpc.UpdateRequest{Urn: palletURN, Id: "p1", Olds: outputs, News: inputs, IgnoreChanges: ignore})
	_, readErr := server.Read(ctx, &pulumirpc.ReadRequest{Urn: palletURN, Id: "p1", Properties: outputs, Inputs: inputs})
	_, deleteErr := server.Delete(ctx, &pulumirpc.DeleteRequest{Urn: palletURN, Id: "p1", Properties: outputs})
	for _, err := range []error{diffErr, updateErr, readErr, deleteErr} {
		if err != nil && (strings.Contains(err.Error(), "panicked") || !strings.Contains(err.Error(), `Pallet "one"`)) {
			t.Error(err)
		}
	}
}

// edited returns the variants of a JSON text in which each part is replaced by its pair.
func edited(t testing.TB, text string, pairs ...string) []string {
	variants := []string{text}
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("%s is not in %s", pair[0], text)
		}
		variants = append(variants, strings.Replace(text, pair[0], pair[1], 1))
	}
	return variants
}

// FuzzEnvelope takes the envelope's JSON texts apart, so that a mutation need not get their quoting right.
func FuzzEnvelope(f *testing.F) {
	server := serveYard(f)
	inputs, outputs := createPallet(f, server)
	envelope := outputs.GetFields()[state.Key].GetStructValue().GetFields()
	layout, secret := envelope["layout"].GetStringValue(), prop.Plain(envelope["secret"]).GetStringValue()
	delete(envelope, "seal") // which would stop every variant at the door
	delete(envelope, "layout")
	delete(envelope, "secret")
	text, _ := outputs.MarshalJSON()
	stored := strings.ReplaceAll(string(text), " ", "")
	for _, variant := range edited(f, stored, `"v":1`, `"v":9`, `"v":1`, `"v":"1"`, `"schema":1`, `"schema":-1`, `"schema":1`, `"schema":1e99`,
		`"yard_pallet"`, `"other"`, `"weight":2`, `"weight":[2]`, `["x"]`, `{"x":1}`, `"layers":[`, `"layers":[null,7,`, `"layers":[`, `"layers":[null,`,
		`"id":"p1"`, `"id":null`, `"id":"p1"`, `"id":"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`, `"__planbridge":`, `"__planbridge":3,"x":`) {
		f.Add(variant, layout, secret)
	}
	for _, variant := range edited(f, layout, `"fo"`, `"ffff"`, `"fo"`, `"t"`, `"fo"`, `"d"`, `"lo"`, `"mx"`, `{`, `{"weight":null,`, `}`, ``) {
		f.Add(stored, variant, secret)
	}
	for _, variant := range edited(f, secret, `{`, `{"overflow":{"wrap#2":[1,null]},`, `{`, `{"identity":[],`, `{`, `{"private":"e30h",`, `2961`, `1e99999999`) {
		f.Add(stored, layout, variant)
	}
	f.Fuzz(func(t *testing.T, stored, layout, secret string) {
		if outputs, ok := parse(stored); ok {
			if envelope := outputs.GetFields()[state.Key].GetStructValue().GetFields(); envelope != nil {
				envelope["layout"], envelope["secret"] = structpb.NewStringValue(layout), prop.Secret(structpb.NewStringValue(secret))
			}
			useState(t, server, inputs, outputs)
		}
	})
}

func FuzzPeerState(f *testing.F) {
	server := serveYard(f)
	inputs, _ := parse(palletInputs)
	const meta = `{"schema_version":"1","e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":60000000000}}`
	const delta = `{"obj":{"ps":{"tags":{"map":{}},"words":{"arr":{}},"wrap":{"plu":{"i":{"obj":{"ps":{"layers":{"arr":{"el":{"0":{"obj":{}}}}}},` +
		`"renamed":{"layers":"layer"}}}}}},"renamed":{"words":"word"}}}`
	for _, variant := range edited(f, palletInputs, `2,`, `"two",`, `["x"]`, `"x"`, `"wrap": {`, `"wraps": [1], "wrap": {`, `{"depth": 2}`, `null`) {
		f.Add(variant, meta, delta)
		f.Add(variant, "", "")
	}
	for _, variant := range edited(f, meta, `"1"`, `"9"`, `"1"`, `"-1"`, `"1"`, `0`, `60000000000`, `"soon"`, `{"create":60000000000}`, `[]`, `{`, `{"private_state":"!",`, `}}`, ``) {
		f.Add(palletInputs, variant, "")
	}
	for _, variant := range edited(f, delta, `"0"`, `"-1"`, `"0"`, `"99"`, `{"map":{}}`, `{"replace":{"raw":[1]}}`, `{"arr":{}}`, `{"num":{}}`, `{"map":{}}`, `null`) {
		f.Add(palletInputs, meta, variant)
	}
	f.Fuzz(func(t *testing.T, stored, meta, delta string) {
		outputs, ok := parse(stored)
		if !ok || len(outputs.GetFields()) == 0 {
			return
		}
		outputs.Fields["__meta"] = structpb.NewStringValue(meta)
		if delta, ok := parse(delta); ok {
			outputs.Fields["__pulumi_raw_state_delta"] = structpb.NewStructValue(delta)
		}
		useState(t, server, inputs, outputs)
	})
}

func FuzzPropertyPath(f *testing.F) {
	server := serveYard(f)
	_, outputs := createPallet(f, server)
	inputs, _ := parse(`{"weight": 3, "words": ["y", "z"], "tags": {"k": "v"}, "wrap": {}}`)
	for _, path := range []string{
		"", "*", "[*]", "weight", "weight.x", `tags["a.b"]`, `tags["\"]`, `tags["a\"b"].`, "tags[0]", "words[1]", "words[9]", "words[-1]",
		"words[99999999999999999999]", "wrap.layers[0].seal.code", "wrap.*.*", "wrap[0]", "*.*[*]", "[", "..", "\xff",
	} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, text string) {
		useState(t, server, inputs, outputs, text)
		path, err := prop.ParsePath(text)
		if err != nil || strings.Contains(text, `\`) { // the engine's syntax cannot spell every key with one
			return
		}
		if again, err := prop.ParsePath(path.String()); err != nil || !slices.Equal(again, path) {
			t.Errorf("%q is %v, but %q is %v, %v", text, path, path.String(), again, err)
		}
	})
}

func nested(depth int) *structpb.Value {
	v := structpb.NewStringValue("x")
	for range depth {
		v = prop.Array(v)
	}
	return v
}

func TestValuesPastALimitAreRefusedByName(t *testing.T) {
	server := serveYard(t)
	megabyte := structpb.NewStringValue(strings.Repeat("x", 1<<20))
	for want, v := range map[string]*structpb.Value{
		"nested more than 200 levels": prop.Secret(nested(limit.Depth + 1)),
		"more than 1000000 elements":  prop.Array(slices.Repeat([]*structpb.Value{nested(0)}, limit.Values)...),
		"more than 128 MiB":           prop.Array(slices.Repeat([]*structpb.Value{megabyte}, limit.Bytes>>20+1)...),
	} {
		inputs := &structpb.Struct{Fields: prop.Fields{"words": v, "weight": nested(1)}}
		checked, err := server.Check(t.Context(), &pulumirpc.CheckRequest{Urn: palletURN, News: inputs})
		if got := fmt.Sprint(checked.GetFailures()); err != nil || len(checked.GetFailures()) != 2 || !strings.Contains(got, want) {
			t.Errorf("want %q and the fault of weight, got %s, %v", want, got, err)
		}
		_, err = server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: palletURN, Properties: inputs})
		wantError(t, err, `Pallet "one"`, "words: the value", want)
	}
}

func TestValuesAtTheLimitsPass(t *testing.T) {
	if _, problems := limit.Inputs(prop.Fields{
		"deep": prop.Secret(nested(limit.Depth)),
		"long": prop.Array(slices.Repeat([]*structpb.Value{nested(0)}, limit.Values-1)...),
	}); len(problems) > 0 {
		t.Error(problems)
	}
}

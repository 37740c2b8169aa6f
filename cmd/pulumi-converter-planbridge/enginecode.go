package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// keepFromEngine is for a program that the engine writes, and that the converter never sees. Each text that it would
// get wrong gets a placeholder, as a secret has.
func keepFromEngine(resources []*pcl.Resource, runtime string) {
	// The engine turns a text that equals one of these into a reference, which would make it secret.
	secretNames := map[string]bool{}
	for _, r := range resources {
		for _, name := range []string{"name", "arn"} {
			if v, secret := prop.Reveal(r.GetOutputs().GetFields()[name]); secret && isText(v) {
				secretNames[v.GetStringValue()] = true
			}
		}
	}
	for _, r := range resources {
		keepTexts(r, func(text string, isKey bool) bool {
			return !isKey && secretNames[text] || runtime == yamlRuntime && isGarbled(text, isKey)
		})
	}
}

func isText(v *structpb.Value) bool {
	_, is := v.GetKind().(*structpb.Value_StringValue)
	return is
}

func keepTexts(r *pcl.Resource, unfit func(text string, isKey bool) bool) {
	inputs := r.GetInputs().GetFields()
	table := prop.Fields{}
	maps.Copy(table, inputs[handover.KeptKey].GetStructValue().GetFields())
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		before := len(table)
		if !strings.HasPrefix(name, "__") {
			inputs[name] = replaceTexts(inputs[name], func(text string, isKey bool) string {
				if !unfit(text, isKey) {
					return text
				}
				placeholder := fmt.Sprintf("%s%s:text%d", handover.KeptPrefix, name, len(table)-before+1)
				table[placeholder] = structpb.NewStringValue(text)
				return placeholder
			})
		}
		if len(table) > before && !slices.Contains(r.Kept, name) {
			r.Kept = append(r.Kept, name)
		}
	}
	if len(table) > 0 {
		inputs[handover.KeptKey] = prop.Object(table)
	}
}

func replaceTexts(v *structpb.Value, replace func(text string, isKey bool) string) *structpb.Value {
	if plain, secret := prop.Reveal(v); secret {
		return prop.Secret(replaceTexts(plain, replace))
	}
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return structpb.NewStringValue(replace(kind.StringValue, false))
	case *structpb.Value_ListValue:
		elems := slices.Clone(kind.ListValue.GetValues())
		for i, elem := range elems {
			elems[i] = replaceTexts(elem, replace)
		}
		return prop.Array(elems...)
	case *structpb.Value_StructValue:
		fields := prop.Fields{}
		for _, key := range slices.Sorted(maps.Keys(kind.StructValue.GetFields())) {
			fields[replace(key, true)] = replaceTexts(prop.Get(v, key), replace)
		}
		return prop.Object(fields)
	}
	return v
}

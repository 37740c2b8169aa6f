package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"gopkg.in/yaml.v3"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

const yamlRuntime = "yaml"

// isGarbled reports whether Pulumi's YAML generator writes a text so that it reads back as something else. It quotes
// no date and no "null", escapes no "$$", and nothing at all in a key.
func isGarbled(text string, isKey bool) bool {
	if _, err := strconv.ParseFloat(text, 32); err == nil || text == "true" || text == "false" || text == "" {
		return false
	}
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag() != "!!str" || text == "<<" ||
		strings.Contains(text, "$$") || isKey && strings.ContainsAny(text, "$%\"\\\n\r\t")
}

// keepGarbled is for a program that the engine writes, and that the converter never sees. It gives each such text a
// placeholder, as a secret has.
func keepGarbled(r *pcl.Resource) {
	inputs := r.GetInputs().GetFields()
	table := prop.Fields{}
	maps.Copy(table, inputs[handover.KeptKey].GetStructValue().GetFields())
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		before := len(table)
		if !strings.HasPrefix(name, "__") {
			inputs[name] = replaceTexts(inputs[name], func(text string, isKey bool) string {
				if !isGarbled(text, isKey) {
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

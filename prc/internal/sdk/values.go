package sdk

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

// These take the classic lifecycle's values to and from the protocol. The SDK keeps its own private.

func decode(value *tfprotov5.DynamicValue, of cty.Type) (cty.Value, error) {
	if value == nil {
		return cty.NullVal(of), nil
	}
	return msgpack.Unmarshal(value.MsgPack, of)
}

func encode(value cty.Value, of cty.Type) (*tfprotov5.DynamicValue, error) {
	encoded, err := msgpack.Marshal(value, of)
	return &tfprotov5.DynamicValue{MsgPack: encoded}, err
}

// emptyLike spells each empty part of value as like does: flat state cannot tell null from empty.
func emptyLike(value, like cty.Value) cty.Value {
	of := value.Type()
	switch {
	case !value.IsKnown() || !like.IsKnown():
		return value
	case of.IsCollectionType() && isEmpty(value) && isEmpty(like),
		value.IsNull() && like.RawEquals(cty.StringVal("")):
		return like
	case value.IsNull() || like.IsNull():
		return value
	case of.IsObjectType() && value.LengthInt() > 0:
		fields := value.AsValueMap()
		for name, field := range fields {
			fields[name] = emptyLike(field, like.GetAttr(name))
		}
		return cty.ObjectVal(fields)
	case of.IsListType() && value.LengthInt() == like.LengthInt():
		elements := value.AsValueSlice()
		for i, other := range like.AsValueSlice() {
			elements[i] = emptyLike(elements[i], other)
		}
		return cty.ListVal(elements)
	default:
		return value
	}
}

func isEmpty(collection cty.Value) bool { return collection.IsNull() || collection.LengthInt() == 0 }

// replacePaths returns the paths of the flat keys that force a replacement. A path stops at a set,
// whose keys are hashes, and at a map, whose keys may hold dots.
func replacePaths(diff *terraform.InstanceDiff, root cty.Type) (paths []*tftypes.AttributePath) {
	for _, key := range slices.Sorted(maps.Keys(diff.Attributes)) {
		if !diff.Attributes[key].RequiresNew {
			continue
		}
		path, of := tftypes.NewAttributePath(), root
		for step := range strings.SplitSeq(key, ".") {
			if of.IsObjectType() && of.HasAttribute(step) {
				path, of = path.WithAttributeName(step), of.AttributeType(step)
			} else if index, err := strconv.Atoi(step); err == nil && of.IsListType() {
				path, of = path.WithElementKeyInt(index), of.ElementType()
			} else {
				break
			}
		}
		if len(paths) == 0 || !path.Equal(paths[len(paths)-1]) {
			paths = append(paths, path)
		}
	}
	return paths
}

func failure(err error) []*tfprotov5.Diagnostic { return convertDiagnostics(diag.FromErr(err)) }

func convertDiagnostics(diagnostics diag.Diagnostics) (converted []*tfprotov5.Diagnostic) {
	for _, d := range diagnostics {
		severity := tfprotov5.DiagnosticSeverityError
		if d.Severity == diag.Warning {
			severity = tfprotov5.DiagnosticSeverityWarning
		}
		converted = append(converted, &tfprotov5.Diagnostic{
			Severity: severity, Summary: d.Summary, Detail: d.Detail, Attribute: convertPath(d.AttributePath),
		})
	}
	return converted
}

func convertPath(steps cty.Path) (path *tftypes.AttributePath) {
	for _, step := range steps {
		index, _ := step.(cty.IndexStep)
		if attribute, ok := step.(cty.GetAttrStep); ok {
			path = path.WithAttributeName(attribute.Name)
		} else if index.Key.Type() == cty.String {
			path = path.WithElementKeyString(index.Key.AsString())
		} else if index.Key.Type() == cty.Number {
			position, _ := index.Key.AsBigFloat().Int64()
			path = path.WithElementKeyInt(int(position))
		} else {
			break
		}
	}
	return path
}

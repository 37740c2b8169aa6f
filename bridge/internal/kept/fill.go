package kept

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// Fill returns a program's inputs with the values that the old inputs keep for its placeholders, and a problem for
// each input that has another placeholder. The result keeps only what the program still needs.
func Fill(news, olds prop.Fields) (prop.Fields, []convert.Problem) {
	if news[Key] == nil && olds[Key] == nil && !anyPlaceholder(news) {
		return news, nil
	}
	f := filler{table: tableOf(olds), used: prop.Fields{}}
	filled := make(prop.Fields, len(news)+1)
	var problems []convert.Problem
	for _, name := range slices.Sorted(maps.Keys(news)) {
		if filled[name] = news[name]; name == Key || !hasPlaceholder(news[name]) {
			continue
		}
		f.unkept = false
		filled[name] = f.value(news[name], false)
		if f.unkept {
			problems = append(problems, convert.Problem{Path: prop.Path{{Key: name}}, Reason: "this has a placeholder from the " +
				"move from Terraform, and the stack has no value for it here; put the real value in the program"})
		}
	}
	f.keepSecrecy(filled, olds)
	if delete(filled, Key); len(f.used) > 0 {
		filled[Key] = prop.Object(f.used)
	}
	return filled, problems
}

// Restored returns stored inputs with their own kept values in place. Those that an import has stored lack them.
func Restored(inputs *structpb.Struct) *structpb.Struct {
	if inputs.GetFields()[Key] == nil {
		return inputs
	}
	f := filler{table: tableOf(inputs.GetFields()), used: prop.Fields{}}
	restored := maps.Clone(inputs.GetFields())
	for name, v := range restored {
		if name != Key && hasPlaceholder(v) {
			restored[name] = f.value(v, false)
		}
	}
	return &structpb.Struct{Fields: restored}
}

// MissingAsUnknown returns filled inputs as they can be validated.
func MissingAsUnknown(inputs prop.Fields) prop.Fields {
	if inputs[Key] == nil {
		return inputs
	}
	f := filler{table: prop.Fields{}, used: prop.Fields{}}
	for placeholder, entry := range tableOf(inputs) {
		if isMissing(entry) {
			f.table[placeholder] = prop.Unknown()
		}
	}
	inputs = maps.Clone(inputs)
	delete(inputs, Key)
	return f.value(prop.Object(inputs), false).GetStructValue().GetFields()
}

// Allows returns why filled inputs cannot serve for a change, or nil. The engine checks a new object's inputs without
// the old ones, and may have deleted the old object by then.
func Allows(inputs prop.Fields, changes, replaces bool) error {
	table := tableOf(inputs)
	needed := slices.DeleteFunc(slices.Sorted(maps.Keys(table)), func(key string) bool { return strings.HasPrefix(key, secrecyPrefix) })
	what := "a replacement"
	if !replaces {
		what, needed = "an update", slices.DeleteFunc(needed, func(placeholder string) bool { return !changes || !isMissing(table[placeholder]) })
	}
	if len(needed) == 0 {
		return nil
	}
	for i, placeholder := range needed {
		needed[i] = placeOf(placeholder)
	}
	return errors.New(what + " is planned, and needs real values, but the program still has placeholders from the move " +
		"from Terraform (" + strings.Join(slices.Compact(needed), ", ") + "); put the real values in their place")
}

// placeOf does not repeat a text, which is masked where the program has it as a secret.
func placeOf(placeholder string) string {
	if parts := strings.Split(placeholder, ":"); len(parts) > 1 {
		return "in " + parts[1]
	}
	return "the number " + placeholder
}

func tableOf(inputs prop.Fields) prop.Fields {
	return prop.Plain(inputs[Key]).GetStructValue().GetFields()
}

func anyPlaceholder(fields prop.Fields) bool {
	for key, v := range fields {
		if isPlaceholder(key) || hasPlaceholder(v) {
			return true
		}
	}
	return false
}

func hasPlaceholder(v *structpb.Value) bool {
	return placeholderIn(v) != "" || anyPlaceholder(v.GetStructValue().GetFields()) ||
		slices.ContainsFunc(v.GetListValue().GetValues(), hasPlaceholder)
}

type filler struct {
	table, used prop.Fields
	// unkept says that a placeholder was met which the table lacks.
	unkept bool
}

// entry returns nil if the placeholder must stay.
func (f *filler) entry(placeholder string) *structpb.Value {
	entry := f.table[placeholder]
	if entry == nil {
		f.unkept = true
		return nil
	}
	if f.used[placeholder] = entry; isMissing(entry) {
		return nil
	}
	if entry.GetBoolValue() {
		return structpb.NewNullValue()
	}
	return entry
}

func (f *filler) value(v *structpb.Value, inSecret bool) *structpb.Value {
	plain, secret := prop.Reveal(v)
	switch placeholder := placeholderIn(plain); {
	case plain.GetNumberValue() < lastReserved && f.table[placeholder] == nil:
	case placeholder != "":
		if entry := f.entry(placeholder); entry != nil {
			value, wasSecret := prop.Reveal(entry)
			plain, secret = value, secret || wasSecret
		}
	case plain.GetListValue() != nil:
		elems := slices.Clone(plain.GetListValue().GetValues())
		for i, elem := range elems {
			elems[i] = f.value(elem, inSecret || secret)
		}
		plain = prop.Array(elems...)
	case plain.GetStructValue() != nil:
		given, fields := plain.GetStructValue().GetFields(), prop.Fields{}
		for key := range given {
			_, secretKey := prop.Reveal(f.table[key])
			secret = secret || secretKey
		}
		for key, field := range given {
			if isPlaceholder(key) && f.entry(key) != nil {
				key = prop.Plain(f.table[key]).GetStringValue()
			}
			fields[key] = f.value(field, inSecret || secret)
		}
		plain = prop.Object(fields)
	}
	return hidden(plain, secret && !inSecret)
}

// sameContent compares two values without regard to what is secret.
func sameContent(a, b *structpb.Value) bool {
	a, b = prop.Plain(a), prop.Plain(b)
	switch {
	case a.GetStructValue() != nil && b.GetStructValue() != nil:
		return maps.EqualFunc(a.GetStructValue().GetFields(), b.GetStructValue().GetFields(), sameContent)
	case a.GetListValue() != nil && b.GetListValue() != nil:
		return slices.EqualFunc(a.GetListValue().GetValues(), b.GetListValue().GetValues(), sameContent)
	}
	return proto.Equal(a, b)
}

package casegen

import "slices"

// value is a part of a configuration, and nil is an absent one. It never changes, so steps share what
// they have in common, and one cut takes it out of them all.
type value struct {
	// literal is the HCL of a primitive or dynamic value.
	literal string
	// keys are an object's field names or a map's keys, the latter as HCL.
	keys            []string
	elems           []*value
	unknown, secret bool
}

func (v *value) get(key string) *value {
	if v == nil || !slices.Contains(v.keys, key) {
		return nil
	}
	return v.elems[slices.Index(v.keys, key)]
}

// Most values come from the first few of each list, so that they meet again in other steps and elements.
var (
	literals = map[Kind][]string{
		String: {
			`"a"`, `"b"`, `"A"`, `""`, `"c"`, `" "`, `"0"`, `"true"`, `"null"`, `"a.b"`, `"$${x}"`, `"%%{y}"`, `"e\u0301"`, `"é"`,
			`"two\nlines\r\n"`, `"\"q\" \\"`, `"\U0001F600"`, `"<&>"`, `"{\"k\": [1]}"`, `"\u0000"`,
		},
		Int:   {"1", "2", "0", "10", "-1", "9", "4294967296", "9007199254740991"},
		Float: {"1.5", "0.1", "0", "2", "-0.25", "1e21", "1e-7", "3.141592653589793"},
		Bool:  {"true", "false", "true", "false"},
		Dynamic: {
			`"a"`, "1", `["a", 1]`, `{ a = "b" }`, `"1"`, `""`, "true", "0.1", "[]", "{}", `["a", 2]`, `["a"]`, "[null]", "{ a = null }",
			`{ a = "c", snake_key = [1, { b = true }] }`, `{ a = "c", snake_key = [1, { b = false }] }`, `{ "a.b" = {} }`,
		},
	}
	mapKeys = []string{
		`"k"`, `"snake_key"`, `"camelKey"`, `"Name"`, `"a.b"`, `"a b"`, `"0"`, `"[0]"`, `"a\"b"`, `"a\\"`, `"é"`, `"a/b:c"`, `""`,
		`"%"`, `"#"`, `"__meta"`, `"id"`,
	}
)

const common = 4

func (d drawer) mostlyCommon(choices []string) string {
	if d.chance(70) {
		choices = choices[:common]
	}
	return oneOf(d, choices...)
}

// member draws a field's value, which may be absent.
func (d drawer) member(f *Field) *value {
	switch {
	case !f.Configurable():
		return nil
	case f.Is.Any(Required) || d.chance(65):
		return d.present(f)
	case d.unknowns && d.canBeUnknown(f) && d.chance(5):
		return &value{literal: "null", unknown: true}
	}
	return nil
}

func (d drawer) present(f *Field) *value { return d.marked(f, d.content(f)) }

// canBeUnknown leaves out a single block, which HCL cannot make unknown, and the objects that fail under
// Terraform: one with a dynamic value inside, and under the framework an element with a required field.
func (d drawer) canBeUnknown(f *Field) bool {
	return f.Kind != Object || !f.Is.Any(Block) && !f.Contains(func(part *Field) bool {
		return part.Kind == Dynamic || d.framework && f.Name == "" && part.Is.Any(Required)
	})
}

func (d drawer) marked(f *Field, v *value) *value {
	marked := *v
	marked.unknown, marked.secret = d.unknowns && d.canBeUnknown(f) && d.chance(12), d.secrets && d.chance(15)
	return &marked
}

func (d drawer) content(f *Field) *value {
	v := &value{}
	switch f.Kind {
	case Object, Tuple:
		for _, field := range f.Fields {
			v.keys, v.elems = append(v.keys, field.Name), append(v.elems, d.member(field))
		}
	case List, Set, Map:
		for range oneOf(d, 0, 1, 1, 1, 2, 2, 3) {
			d.insert(f, v)
		}
	default:
		v.literal = d.mostlyCommon(literals[f.Kind])
	}
	return v
}

func (d drawer) insert(f *Field, v *value) {
	at, elem := d.below(len(v.elems)+1), d.present(f.Elem)
	switch {
	case len(v.elems) > 0 && v.elems[0] != nil && d.chance(25):
		elem = d.changed(f.Elem, v.elems[0]) // near twins are what makes sets hard
	case (d.framework || f.Kind == Map) && !f.Is.Any(Block|Nested) && d.chance(5):
		elem = nil
	}
	if f.Kind == Map {
		key := d.mostlyCommon(mapKeys)
		if slices.Contains(v.keys, key) {
			return
		}
		v.keys = slices.Insert(v.keys, at, key)
	}
	v.elems = slices.Insert(v.elems, at, elem)
}

// changed returns a value that is most often a small edit of v. It is never absent.
func (d drawer) changed(f *Field, v *value) *value {
	if v == nil || v.literal != "" || d.chance(8) {
		return d.present(f)
	}
	return d.marked(f, d.changedContent(f, v))
}

func (d drawer) changedContent(f *Field, v *value) *value {
	next := &value{keys: slices.Clone(v.keys), elems: slices.Clone(v.elems)}
	if f.Elem != nil {
		d.editCollection(f, next)
		return next
	}
	for i, field := range f.Fields {
		switch {
		case !field.Configurable() || d.chance(45):
			if old := next.elems[i]; old != nil && old.unknown && d.chance(70) {
				next.elems[i] = &value{literal: old.literal, keys: old.keys, elems: old.elems, secret: old.secret}
			}
		case !field.Is.Any(Required) && d.chance(15):
			next.elems[i] = nil
		default:
			next.elems[i] = d.changed(field, next.elems[i])
		}
	}
	return next
}

func (d drawer) editCollection(f *Field, v *value) {
	for range oneOf(d, 1, 1, 2) {
		if len(v.elems) == 0 || d.chance(25) {
			d.insert(f, v)
			continue
		}
		switch i := d.below(len(v.elems)); {
		case d.chance(60):
			v.elems[i] = d.changed(f.Elem, v.elems[i])
		case d.chance(50):
			slices.Reverse(v.elems)
		default:
			if v.elems = slices.Delete(v.elems, i, i+1); f.Kind == Map {
				v.keys = slices.Delete(v.keys, i, i+1)
			}
		}
	}
}

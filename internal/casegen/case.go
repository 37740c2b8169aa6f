// Package casegen draws cross-test cases from seeds. A case is a resource schema with its behaviour, and
// a sequence of configurations. It is plain data, so it can be shrunk and printed as Go.
package casegen

import (
	"fmt"
	"slices"
	"strings"
)

// Prefix is the name of every generated provider.
const Prefix = "gen"

// Case is one resource type and what is done to one object of it.
type Case struct {
	// Name tells the resource type from the others of its provider.
	Name string
	// Is has the traits of the resource as a whole.
	Is     Trait
	Fields []*Field
	Steps  []Step
}

// Step is one run of a CLI.
type Step struct {
	// Body is the content of the resource block.
	Body string
	// Refresh reads the object, and Destroy deletes it. Neither has a Body.
	Refresh, Destroy bool
	// Upgraded says that the step runs on the provider's second version.
	Upgraded bool

	// Body is written from these, and only they can be shrunk.
	config  *value
	ignored []*ignoredPath
}

// Type returns the Terraform type of the case's resource.
func (c Case) Type() string { return Prefix + "_" + c.Name }

// Address returns the Terraform address of the case's object.
func (c Case) Address() string { return c.Type() + ".it" }

// HCL returns a step's whole configuration. A refresh has none, as it keeps the one before it.
func (c Case) HCL(step int) string {
	if s := c.Steps[step]; s.Refresh || s.Destroy {
		return ""
	}
	return fmt.Sprintf("resource %q \"it\" {\n%s}\n", c.Type(), c.Steps[step].Body)
}

// Kind is a field's type.
type Kind uint8

// The kinds. SDKv2 has an Object only as the element of a list or set, and no Tuple or Dynamic.
const (
	String Kind = iota
	Int
	Float
	Bool
	List
	Set
	Map
	Object
	Tuple
	Dynamic
)

var kindNames = strings.Fields("String Int Float Bool List Set Map Object Tuple Dynamic")

// Field is an attribute or a block. An element and a tuple's member are fields with no name or traits.
type Field struct {
	Name   string
	Kind   Kind
	Is     Trait
	Elem   *Field
	Fields []*Field
}

// Trait is a set of flags and behaviours.
type Trait uint64

// The traits.
const (
	Required Trait = 1 << iota
	Optional
	Computed
	// Block is a nested block. Nested is a nested attribute, which under SDKv2 is ConfigModeAttr.
	Block
	Nested
	Sensitive
	WriteOnly
	ForceNew
	Default
	// Single is MaxItems 1.
	Single

	// Lowered has a StateFunc, Caseless a DiffSuppressFunc, and Kept one that hides the field's removal.
	Lowered
	Caseless
	Kept
	// Hashed is a set whose hash function sees only a part of each element.
	Hashed
	// Stable has UseStateForUnknown, and ForceNewIfSet has RequiresReplaceIfConfigured.
	Stable
	ForceNewIfSet
	// CustomizeDiff or ModifyPlan makes a Recomputed field unknown when another changes, gives a Planned
	// one a value, and replaces the object when a Guarded one changes.
	Recomputed
	Planned
	Guarded

	// A Drifts field is read back changed, and a Cleared one as null.
	Drifts
	Cleared
	// A Mixed dynamic value comes back with a type that is partly concrete and partly dynamic, at depth.
	Mixed

	// These say how the provider's second version differs from the first. A Renamed field needs an
	// upgrader, a Reshaped one turns from list to set or back, and a Resized one gains or loses Single.
	Added
	Removed
	Renamed
	Reshaped
	Resized
	NewDefault

	// The rest are a resource's. One that Echoes sets every field after an apply, to what it was given.
	Echoes
	Identity
	Timeouts
	ExactNumbers
	Private
	Vanishes
	// Versioned raises the schema version with the provider's.
	Versioned

	endOfTraits
)

var traitNames = strings.Fields(`Required Optional Computed Block Nested Sensitive WriteOnly ForceNew Default Single
	Lowered Caseless Kept Hashed Stable ForceNewIfSet Recomputed Planned Guarded Drifts Cleared Mixed
	Added Removed Renamed Reshaped Resized NewDefault Echoes Identity Timeouts ExactNumbers Private Vanishes Versioned`)

// Any reports whether t has one of the given traits.
func (t Trait) Any(of Trait) bool { return t&of != 0 }

// Configurable reports whether a configuration may set the field.
func (f *Field) Configurable() bool { return f.Is.Any(Required|Optional) || !f.Is.Any(Computed) }

// Primitive reports whether the field is a string, a number or a boolean.
func (f *Field) Primitive() bool { return f.Kind <= Bool }

// Members returns the fields of an object, or of a collection's objects.
func (f *Field) Members() []*Field {
	if f.Elem != nil {
		return f.Elem.Fields
	}
	return f.Fields
}

// Contains reports whether match holds for the field or any below it.
func (f *Field) Contains(match func(*Field) bool) bool {
	return match(f) || f.Elem != nil && f.Elem.Contains(match) || slices.ContainsFunc(f.Fields, func(f *Field) bool { return f.Contains(match) })
}

// Named returns the field with a name, or nil.
func Named(fields []*Field, name string) *Field {
	if i := slices.IndexFunc(fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

// renamedPrefix starts a Renamed field's name in the provider's second version.
const renamedPrefix = "new_"

// Root returns the resource as an object, in the provider's first or second version.
func (c Case) Root(upgraded bool) *Field {
	return (&Field{Kind: Object, Is: c.Is, Fields: c.Fields}).version(upgraded)
}

func (f *Field) version(upgraded bool) *Field {
	v := &Field{Name: f.Name, Kind: f.Kind, Is: f.Is}
	missing := Removed
	if !upgraded {
		missing, v.Is = Added, v.Is&^(Renamed|Reshaped|Resized|NewDefault|Versioned)
	}
	if v.Is.Any(Renamed) {
		v.Name = renamedPrefix + v.Name
	}
	if v.Is.Any(Reshaped) {
		v.Kind = List + Set - v.Kind
	}
	if v.Is.Any(Resized) {
		v.Is ^= Single
	}
	if f.Elem != nil {
		v.Elem = f.Elem.version(upgraded)
	}
	for _, field := range f.Fields {
		if !field.Is.Any(missing) {
			v.Fields = append(v.Fields, field.version(upgraded))
		}
	}
	return v
}

// FormerName returns the name that the field had in the provider's first version.
func (f *Field) FormerName() string { return strings.TrimPrefix(f.Name, renamedPrefix) }

// RootAt returns the resource in the version that a step runs on. Past the last step it stays as it is.
func (c Case) RootAt(step int) *Field { return c.Root(c.Steps[min(step, len(c.Steps)-1)].Upgraded) }

package surface

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// rank says where a type's name comes from. A lower one chooses first.
type rank uint8

const (
	overridden rank = iota
	locked
	derived
	ofCopy
)

func givenName(field *shape.Node) (string, rank) {
	if field.Override.TypeName != "" {
		return field.Override.TypeName, overridden
	}
	return field.Locked.TypeName, locked
}

// derivedName is the name that pulumi-terraform-bridge gives a type, so that typed programs move over.
func derivedName(parent string, field *shape.Node) string {
	name := field.Name
	if parent == "" {
		return name
	}
	if kind := field.Schema.Kind; (kind == tfschema.List || kind == tfschema.Set) && !field.Flatten {
		name = shape.Singular(name)
	}
	return parent + shape.Pascal(name)
}

// assignTokens merges the objects that have one name and one structure. Any other whose name is taken
// gets a number after it, but only once every object has had its first choice. The late ones follow all that.
func assignTokens(pkg string, objects []*Object) error {
	slices.SortStableFunc(objects, func(a, b *Object) int { return cmp.Compare(a.rank, b.rank) })
	// SDKs capitalise type names, and some file systems ignore case.
	owners := make(map[string]*Object, len(objects))
	claim := func(o *Object, name string) bool {
		key := strings.ToLower(o.module + ":" + name)
		owner := owners[key]
		switch {
		case owner == nil:
			o.Token, owners[key] = pkg+":"+o.module+"/"+name+":"+name, o
		case owner.structure == o.structure && (!o.late || owner.OutputOnly == o.OutputOnly):
			owner.OutputOnly = owner.OutputOnly && o.OutputOnly
			o.Token, o.Properties, o.OutputOnly = owner.Token, owner.Properties, owner.OutputOnly
		}
		return o.Token != ""
	}
	var clashes []error
	for _, late := range []bool{false, true} {
		for _, o := range objects {
			if o.late == late && !claim(o, o.name) && o.rank == overridden {
				clashes = append(clashes, fmt.Errorf("the TypeName %q of %s is also given to a block with other fields", o.name, o.Path))
			}
		}
		for _, o := range objects {
			for n := 2; o.late == late && o.Token == ""; n++ {
				claim(o, o.name+strconv.Itoa(n))
			}
		}
	}
	return errors.Join(clashes...)
}

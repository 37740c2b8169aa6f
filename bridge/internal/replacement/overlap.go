package replacement

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Name is what a provider knows an object by. Either part is empty where the type has none.
type Name struct {
	ID       string
	Identity tfvalue.Value
}

// SameName reports whether two objects of a type go by one name, and whether their names settle that
// they are one object or two. An identity says more than an ID, which may be unique only in a region.
// Two IDs settle nothing: a provider may give a new ID to what it writes over.
func SameName(a, b Name) (same, settled bool) {
	if !a.Identity.IsNull() && !b.Identity.IsNull() {
		return a.Identity.Equal(b.Identity), true
	}
	same = a.ID != "" && a.ID == b.ID
	return same, same
}

// Overwritten reports whether reading an old object found the new one, as it does where a create writes
// over what is there. Either all of it is the new one's, or something that a program sets has become so.
func Overwritten(root *tfschema.Node, stored, read, successor tfvalue.Value) bool {
	for i, field := range root.Fields {
		if field.Configurable() && !field.Computed && !stored.At(i).Equal(read.At(i)) &&
			!stored.At(i).Equal(successor.At(i)) && successor.At(i).IsPresent() && read.At(i).Equal(successor.At(i)) {
			return true
		}
	}
	return read.Equal(successor)
}

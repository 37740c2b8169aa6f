package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// role is what a set of properties belongs to.
type role uint8

const (
	ofResource role = iota
	ofFunction
	ofProvider
	// ofConfig is the provider's settings again, as the config module has them.
	ofConfig
)

// place is a member, or a property at any depth below it.
type place struct {
	// label and properties name it in the old schema's words. Owner is the token of the nearest member or object type.
	label, properties, owner string
	role                     role
	// of is nil for the provider.
	of *shape.Type
	// overrides is the map of Field overrides, or "" where there is none, and attributes make the key in it.
	overrides  string
	attributes []string
	// outputOnly says that programs cannot set it, or a field above it.
	outputOnly bool
}

func (at place) below(property string, field *shape.Node) place {
	at.properties = shape.JoinPath(at.properties, property)
	if field != nil {
		at.attributes = append(slices.Clip(at.attributes), field.Schema.Name)
		at.outputOnly = at.outputOnly || !field.Input
	}
	return at
}

func (at place) isTop() bool { return len(at.attributes) == 1 }

// upstreams is the mend of what the upstream's own schema decides.
const upstreams = "none: the upstream's schema has it so. If it is embedded SDKv2 code, edit that in the function that sdkv2.New gets"

var choiceNames = [...]string{override.Yes: "override.Yes", override.No: "override.No"}

// set words a Field override.
func (at place) set(format string, args ...any) string {
	if at.overrides == "" {
		return "none: a function's result takes no override"
	}
	return fmt.Sprintf("%s[%q].", at.overrides, strings.Join(at.attributes, ".")) + fmt.Sprintf(format, args...)
}

// fieldFinding is a finding about one property.
type fieldFinding struct {
	*Finding
	at place
}

// tell reports a property once, however many paths lead to its object type.
func (c *comparison) tell(at place, breaks bool, change, mend string) fieldFinding {
	key := at.owner + " " + at.properties[strings.LastIndexByte(at.properties, '.')+1:] + " " + change
	if at.of == nil {
		key = at.properties + " " + change // the provider's types and the config module's say the same
	}
	if c.told[key] == nil {
		c.told[key] = c.add(breaks, at.label+": "+at.properties+" "+change, mend)
	}
	return fieldFinding{c.told[key], at}
}

func (f fieldFinding) carrying(change func(*override.Field)) {
	kind, name := shape.Resource, ""
	if f.at.of != nil {
		kind, name = f.at.of.Kind, f.at.of.Name
	}
	f.carry = append(f.carry, func(seed *lock.Seed) {
		if carried := seed.CarriedField(kind, name, f.at.attributes); carried != nil {
			change(carried)
		}
	})
}

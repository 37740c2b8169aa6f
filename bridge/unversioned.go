package bridge

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// confirmVersionZero is for outputs that bear no sign of who wrote them. An old release of pulumi-terraform-bridge
// stored version 0 so. But they may also come from an import file, or have lost their envelope, and then the upgraders
// would spoil today's data. It takes the result of upgrading from 0, and returns the error to go on with.
func (c *resourceCall) confirmVersionZero(stored prc.Stored, fromZero prc.Object, zeroErr error, inputs []*structpb.Struct) error {
	if !normalize.WithoutRemoved(c.resource.Schema(), stored.Value).Equal(stored.Value) {
		return zeroErr // it has a field that only an earlier schema had
	}
	stored.Version = c.shape.Schema.Version
	current, err := c.upgrade(stored)
	if err != nil {
		return zeroErr
	}
	if zeroErr != nil {
		return state.UnknownVersion(stored.Version, "the provider cannot upgrade it from version 0")
	}
	var changed []string
	for i, field := range c.root.Fields {
		before, after := valueOf(current).At(i), valueOf(fromZero).At(i)
		if _, wasStored := valueOf(stored.Object).Lookup(field.Schema.Name); !wasStored || !tfvalue.Drifted(before, after) {
			continue
		}
		if !after.IsNull() && slices.ContainsFunc(inputs, func(in *structpb.Struct) bool { return c.asksFor(in, i, before, after) }) {
			return nil
		}
		changed = append(changed, field.Name)
	}
	if len(changed) == 0 {
		return nil
	}
	return state.UnknownVersion(stored.Version, "an upgrade from version 0 would change "+strings.Join(changed, ", "))
}

// asksFor reports whether inputs give the i-th field its upgraded value, where that differs from its stored one.
func (c *resourceCall) asksFor(inputs *structpb.Struct, i int, before, after tfvalue.Value) bool {
	config := c.storedConfig(inputs)
	return agrees(config.At(i), after) && !agrees(config.At(i), before)
}

// agrees reports whether a stored value has all that a configured one sets.
func agrees(configured, stored tfvalue.Value) bool {
	if configured.Len() == 0 || configured.Len() != stored.Len() {
		return configured.IsNull() || configured.Equal(stored)
	}
	for i, elem := range configured.Elems() {
		if configured.StepTo(i) != stored.StepTo(i) || !agrees(elem, stored.At(i)) {
			return false
		}
	}
	return true
}

package diff

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Drift returns what a refresh has found, from the changes that the stored inputs would make to the object as
// read. The CLI prints a refresh from the outputs before and after it, and a set has other positions there than
// in the program. It also turns each entry round, so these lead from the object as read back to the earlier one.
//
// What the changes would leave as it is, such as a counter, is left out, unless it is all that has drifted.
func (c Changes) Drift(earlier tfvalue.Value, earlierOutputs *structpb.Value) []Entry {
	planned := bySource(slices.Concat(c.Entries, c.aside))
	replacing := bySource(slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return !e.Replaces }))
	drifted := between(c.root, tfvalue.Value(c.plan.Prior.Value), earlier, c.olds, earlierOutputs)
	var undone []Entry
	for _, e := range drifted {
		if planned.hasOn(e.source) {
			e.Replaces = replacing.hasOn(e.source)
			undone = append(undone, e)
		}
	}
	if len(undone) == 0 {
		return drifted
	}
	return undone
}

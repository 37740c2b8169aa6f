package pcl

import (
	"maps"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

type offer struct {
	text   string
	secret bool
}

// offers has the outputs that another resource's input may be taken from, by their values.
type offers map[*Resource]map[offer]string

// shortestTelling is the length from which a made-up value is not the same as another by chance.
const shortestTelling = 16

// of returns what names a resource, and what its provider made up. A wrong guess would tie two values together, so
// no setting that resources merely share counts, such as a region.
func (o offers) of(r *Resource) map[offer]string {
	if o[r] != nil {
		return o[r]
	}
	found := map[offer]string{}
	for _, name := range slices.Sorted(maps.Keys(r.GetOutputs().GetFields())) {
		v, secret := prop.Reveal(r.GetOutputs().GetFields()[name])
		text, key := v.GetStringValue(), offer{v.GetStringValue(), secret}
		switch {
		case text == "" || strings.HasPrefix(name, "__"):
		case name == "id":
			if text == r.GetId() && found[key] == "" {
				found[key] = name
			}
		case name == "name" || name == "arn":
			found[key] = name
		case found[key] == "" && r.GetInputs().GetFields()[name] == nil && (secret || len(text) >= shortestTelling):
			found[key] = name
		}
	}
	o[r] = found
	return found
}

// wasGiven reports whether an output repeats an input, as a name does. Resources often get the same name, and a
// reference between them would replace one with the other.
func (r *Resource) wasGiven(output, text string) bool {
	for name, input := range r.GetInputs().GetFields() {
		if name == output || input.GetStringValue() == text {
			return true
		}
	}
	return false
}

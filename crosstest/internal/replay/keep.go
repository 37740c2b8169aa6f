package replay

import (
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

func (r *run) changesState() bool { return r.verb != "preview" && r.step.Verb != "plan" }

var presence = map[bool]string{true: "stored", false: "not stored"}

// keep checks that the two states have the same objects, and remembers Pulumi's while the sides are alike.
func (r *run) keep(result *cross.Result) {
	alike := isAlike(*result)
	for _, o := range r.objects {
		var kept *entry
		if alike {
			kept = r.entryOf(o)
		}
		// Terraform drops an object whose state it finds invalid, and the bridge keeps whatever was made.
		dropped := kept != nil && slices.ContainsFunc(r.step.Errors, aboutAnswer.MatchString)
		if alike && (o.Result != nil) != (kept != nil) && !dropped {
			result.Differences = append(result.Differences, cross.Difference{
				Step: r.step.Number, Address: o.Address, Where: "the state afterwards", Terraform: presence[o.Result != nil], Pulumi: presence[kept != nil],
			})
		}
		if o.Result != nil {
			r.session.remember(r.step.After.Lineage, o.Result, kept)
		}
	}
}

// entryOf returns an object as the run has left it, or nil.
func (r *run) entryOf(o *object) *entry {
	urn := r.session.urn(o.shape.Token, o.Address)
	if o.entry != nil && (!r.hasProgram() || !r.isInProgram(o)) {
		urn = r.storedURN(o)
	}
	at := slices.IndexFunc(r.result, func(stored storedResource) bool {
		return stored.URN == urn && !stored.Delete && !stored.PendingReplacement
	})
	if at < 0 {
		return nil
	}
	e := &entry{resource: r.result[at], position: at, tainted: o.Result != nil && o.Result.Tainted && len(r.result[at].InitErrors) > 0}
	if provider := slices.IndexFunc(r.result, func(stored storedResource) bool { return stored.URN == r.providerURN(o.provider) }); provider >= 0 {
		e.settings = r.result[provider].Inputs
	}
	e.written = slices.ContainsFunc(r.heard[o.Address], func(call *trace.Exchange) bool {
		return call.Method == trace.Apply || call.Method == trace.Read && call.RPC.Name == "Read"
	})
	e.setsTimeouts, e.marksSecrets = o.subject().SetsTimeouts, len(o.secretInputs()) > 0
	return e
}

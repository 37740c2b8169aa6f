package bridge

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/diff"
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// Diff plans a change, and tells the engine what it is.
func (s *server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.DiffResponse, error) {
		req.OldInputs, req.News = kept.Restored(req.GetOldInputs()), kept.Restored(req.GetNews())
		if refresh, ok := s.refreshes.take(c.urn); ok && refresh.askedFor(req) {
			return c.diffRefresh(req, refresh), nil
		}
		if referring := referringInputs(req); len(referring) > 0 && !s.run.wasChecked(c.urn) {
			return c.diffDependent(ctx, req, referring)
		}
		prior, planned, err := c.planDiff(req)
		if err != nil {
			return nil, err
		}
		c.warnOfImportedSecrets(req, planned)
		resp, err := c.answer(req, prior, planned, !c.createsFirst(req.GetNews()))
		if err == nil {
			s.run.diffed(req, resp, c.unchanged(planned.Prior, req.GetOlds()))
		}
		return resp, err
	})
}

// planDiff reads the inputs leniently, as the engine also asks about stored ones that no Check has seen.
func (c *resourceCall) planDiff(req *pulumirpc.DiffRequest) (loaded, change, error) {
	prior, err := c.load(req.GetId(), req.GetOlds(), req.GetOldInputs(), req.GetNews())
	if err != nil {
		return prior, change{}, err
	}
	planned, err := c.plan(convert.StoredInputs, req, prior.Object)
	return prior, planned, err
}

// answer tells the engine of a plan, and the user why it is a replacement.
func (c *resourceCall) answer(req *pulumirpc.DiffRequest, prior loaded, planned change, deletesFirst bool) (*pulumirpc.DiffResponse, error) {
	// Without an Update, a moved object would keep the outputs of its old type.
	changes := planned.Action != prc.NoOp || c.secrecyChanges(req, planned) || prior.moved || c.spellingChanges(prior)
	reason, err := c.ownReasonToReplace(req, planned.Prior)
	if err != nil {
		return nil, err
	}
	replaces := planned.Action == prc.Replace || reason != ""
	if err := kept.Allows(req.GetNews().GetFields(), planned.Action != prc.NoOp, replaces); err != nil {
		return nil, err
	}
	if err := c.checkRecord(planned.Prior, req.GetId(), replaces && deletesFirst); err != nil {
		return nil, err
	}
	if !replaces {
		c.warnOfNewID(planned.Prior, req.GetId())
	}
	if !changes && !replaces {
		return diff.None(), nil
	}
	found := c.changes(planned, req.GetOlds())
	resp := diff.Response(found.Entries)
	// The CLI prints a change that forces a replacement like any other.
	if reason = cmp.Or(reason, c.plannedReason(found.Entries)); reason != "" {
		c.say(pulumirpc.LogSeverity_INFO, "will be replaced: "+reason)
		if len(resp.GetReplaces()) == 0 {
			resp.Replaces = []string{"id"} // the engine replaces only for a key
		}
		c.warnOfLateDelete(planned.Prior)
	} else {
		c.noteRenames(planned.Prior, found.Entries)
	}
	c.tellUnprinted(planned, found)
	// Also for an update, which the engine itself can turn into a replacement.
	// An object that is gone has no order to keep, and only this order has the engine ask about its dependents.
	resp.DeleteBeforeReplace = deletesFirst || c.server.run.isGone(c.urn)
	return resp, nil
}

// plannedReason says which properties force a replacement, or returns "". A resource that has been checked is
// not deleted ahead of another, so the update plans it again with the values that a preview lacks.
func (c *resourceCall) plannedReason(entries []diff.Entry) string {
	if diff.Uncertain(entries) && c.server.run.wasChecked(c.urn) {
		return diff.Reason(entries) + ", unless what is not known yet turns out to be the same"
	}
	return diff.Reason(entries)
}

// tellUnprinted gives the new values that the CLI cannot print. With --diff it shows a message under no name.
func (c *resourceCall) tellUnprinted(planned change, found diff.Changes) {
	outputs := func() *structpb.Value {
		return convert.Outputs(c.root, c.conceal(planned.sources(true), tfvalue.Value(planned.InPlace)))
	}
	if lines := found.Unprinted(outputs, c.redactor.Redact); len(lines) > 0 {
		c.say(pulumirpc.LogSeverity_INFO, fmt.Sprintf("%q changes in values that the program does not set:\n  %s", c.name, strings.Join(lines, "\n  ")))
	}
}

// spellingChanges reports whether outputs must be stored anew for the program to find them. A reference to one would
// otherwise be null, which could replace the resource that has it.
func (c *resourceCall) spellingChanges(prior loaded) bool {
	if prior.respelled {
		c.say(pulumirpc.LogSeverity_INFO, "only the names or the flattening of outputs change")
	}
	return prior.respelled
}

// secrecyChanges reports whether outputs must now be hidden or shown, which only an Update can do. It names them
// in a message. The replaceOnChanges option would turn entries of the diff into a replacement.
func (c *resourceCall) secrecyChanges(req *pulumirpc.DiffRequest, planned change) bool {
	names := secrecy.NeedRewriting(c.sources(secrecy.Sources{Config: planned.in.config}), valueOf(planned.Prior),
		structpb.NewStructValue(req.GetOldInputs()), structpb.NewStructValue(req.GetNews()), structpb.NewStructValue(req.GetOlds()))
	if len(names) > 0 {
		c.say(pulumirpc.LogSeverity_INFO, "only the secrecy of "+strings.Join(names, ", ")+" changes")
	}
	return len(names) > 0
}

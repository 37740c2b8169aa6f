package bridge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/diff"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/secrecy"
)

// Diff plans a change, and tells the engine what it is.
func (s *server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.DiffResponse, error) {
		if refresh, ok := s.refreshes.take(c.urn); ok && refresh.askedFor(req) {
			return c.diffRefresh(req, refresh), nil
		}
		if referring := referringInputs(req); len(referring) > 0 && !s.run.wasChecked(c.urn) {
			return c.diffDependent(ctx, req, referring)
		}
		plan, err := c.planDiff(req)
		if err != nil {
			return nil, err
		}
		entries := diff.Of(c.root, plan, structpb.NewStructValue(req.GetOlds()), c.inputs)
		resp, err := c.answer(req, plan, entries, !c.createsFirst(req.GetNews()))
		if err == nil {
			s.run.diffed(req, resp, c.unchanged(plan.Prior, req.GetOlds()))
		}
		return resp, err
	})
}

// answer tells the engine of a plan, and the user why it is a replacement.
func (c *resourceCall) answer(
	req *pulumirpc.DiffRequest, plan *lifecycle.Plan, entries []diff.Entry, deletesFirst bool,
) (*pulumirpc.DiffResponse, error) {
	// Without an Update, a moved object would keep the outputs of its old type.
	rewrites := c.moved
	if plan.Action == lifecycle.NoOp {
		// These are no entries, which the replaceOnChanges option would turn into a replacement.
		if paths := c.secrecyChanges(req, plan.Prior); len(paths) > 0 {
			c.say(pulumirpc.LogSeverity_INFO, "only the secrecy of "+strings.Join(paths, ", ")+" changes")
			rewrites = true
		}
	}
	reason, err := c.ownReasonToReplace(req, plan.Prior)
	if err != nil {
		return nil, err
	}
	replaces := plan.Action == lifecycle.Replace || reason != ""
	if err := c.checkRecord(plan.Prior, req.GetId(), replaces && deletesFirst); err != nil {
		return nil, err
	}
	if !replaces {
		c.warnOfNewID(plan.Prior, req.GetId())
	}
	if plan.Action == lifecycle.NoOp && !replaces && !rewrites {
		return diff.None(), nil
	}
	resp := diff.Response(entries)
	// The CLI prints a change that forces a replacement like any other.
	if reason = cmp.Or(reason, diff.Reason(entries)); reason != "" {
		c.say(pulumirpc.LogSeverity_INFO, "will be replaced: "+reason)
		if len(resp.GetReplaces()) == 0 {
			resp.Replaces = []string{"id"} // the engine replaces only for a key
		}
	}
	// Also for an update, which the engine itself can turn into a replacement.
	resp.DeleteBeforeReplace = deletesFirst
	return resp, nil
}

func (c *resourceCall) planDiff(req *pulumirpc.DiffRequest) (*lifecycle.Plan, error) {
	prior, err := c.loadWhole(req.GetId(), req.GetOlds(), req.GetOldInputs(), req.GetNews())
	if err != nil {
		return nil, err
	}
	news, err := c.resolveFiles(req.GetNews().GetFields(), req.GetOldInputs().GetFields(), prior.Value)
	if err != nil {
		return nil, err
	}
	// The engine also asks about the stored inputs of dependents, which no Check of ours has seen.
	if err := c.mustReadInputs(convert.StoredInputs, news); err != nil {
		return nil, err
	}
	return c.plan(prior, req.GetIgnoreChanges())
}

// secrecyChanges returns the properties that must now be hidden or shown. Only an Update rewrites them.
func (c *resourceCall) secrecyChanges(req *pulumirpc.DiffRequest, prior lifecycle.Object) []string {
	paths := secrecy.Exposed(structpb.NewStructValue(req.GetOldInputs()), structpb.NewStructValue(req.GetNews()))
	if c.root.HasSecret || c.config.HasSecret() || !c.server.settingSecrets.Empty() {
		// The stored marks do not count: some are the engine's, and loading widens those in a set.
		wanted := convert.Outputs(c.root, c.markKnown(secrecy.Unmarked(prior.Value)))
		paths = slices.Concat(paths, secrecy.Exposed(wanted, structpb.NewStructValue(req.GetOlds())))
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = path[0].Key
	}
	slices.Sort(names)
	return slices.Compact(names)
}

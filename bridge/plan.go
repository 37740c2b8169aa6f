package bridge

import (
	"fmt"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/diff"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// change is a plan, with the inputs that it was made for.
type change struct {
	*prc.Plan
	in inputs
}

// changeRequest is what a Diff and an Update have in common.
type changeRequest interface {
	GetOldInputs() *structpb.Struct
	GetNews() *structpb.Struct
	GetIgnoreChanges() []string
}

// planCreate plans a new object.
func (c *resourceCall) planCreate(properties *structpb.Struct) (change, error) {
	return c.plan(convert.Inputs, &pulumirpc.UpdateRequest{News: properties}, prc.Object{})
}

// plan reads a request's inputs, and plans them against a prior object.
func (c *resourceCall) plan(read reading, req changeRequest, prior prc.Object) (change, error) {
	in, err := c.readChecked(read, req.GetNews(), req.GetOldInputs(), prior)
	if err != nil {
		return change{}, err
	}
	c.reportLifecycle()
	asked := in.sparingUnchangedFiles(prc.Change{
		Prior:  prior,
		Config: normalize.Value(in.config),
		Ignore: append(c.ignoredPaths(req.GetIgnoreChanges()), generatedNames(c.root, req.GetNews().GetFields())...),
		Adjust: c.onPlan(),
	})
	var plan *prc.Plan
	if req.GetNews().GetFields()[uncheckedKey] != nil {
		plan, err = c.planUnchecked(asked, in, req.GetIgnoreChanges())
	} else {
		plan, err = c.resource.Plan(c.warningAbout(c.ctx, in), asked)
	}
	if err != nil {
		return change{}, in.locate(err)
	}
	c.redactor.Learn(c.root, valueOf(plan.Planned))
	return change{plan, in}, nil
}

// sources says where the object that a change leaves can have secrets from.
func (ch change) sources(succeeded bool) secrecy.Sources {
	return secrecy.Sources{Config: ch.in.config, Prior: valueOf(ch.Prior), Applied: succeeded}
}

// changes returns a change as the engine shows it, beside the stored outputs.
func (c *resourceCall) changes(ch change, outputs *structpb.Struct) diff.Changes {
	return diff.Of(c.root, ch.Plan, structpb.NewStructValue(outputs), ch.in.properties)
}

// preview returns the outputs that a change will give.
func (c *resourceCall) preview(ch change) *structpb.Struct {
	return convert.Outputs(c.root, c.conceal(ch.sources(true), valueOf(ch.Planned))).GetStructValue()
}

// apply carries a change out. It returns what there is to store also when it fails.
func (c *resourceCall) apply(ch change, timeout time.Duration) (prc.Object, error) {
	object, err := c.resource.Apply(c.warningAbout(c.ctx, ch.in), ch.Plan, timeout)
	return c.concealed(ch.sources(err == nil), object), ch.in.locate(err)
}

// ignoredPaths respells the ignoreChanges option, and warns of a path that can match nothing.
func (c *resourceCall) ignoredPaths(ignoreChanges []string) []tfvalue.Path {
	var paths []tfvalue.Path
	for _, text := range ignoreChanges {
		if text == shape.ReplaceUnreadyInput && c.shape.Override.ReplaceUnready != nil {
			continue
		}
		var path tfvalue.Path
		given, err := prop.ParsePath(text)
		if err == nil {
			path, err = c.root.TerraformPath(given)
		}
		if err != nil {
			c.warn(fmt.Sprintf("the ignoreChanges path %q matches nothing: %v", text, err))
		} else if path != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

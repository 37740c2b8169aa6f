package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/bridge/internal/movedinputs"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/statefile"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// toPulumi returns the record of one object of Terraform's state.
func (s *server) toPulumi(ctx context.Context, in handover.Message[handover.Object]) (movedResource, error) {
	token, err := handle(ctx, s, "", "package "+s.pkg.Name, func(c *call) (string, error) {
		types := c.shapes.Types(shape.Resource)
		i, found := slices.BinarySearchFunc(types, in.Body.Type, func(t *shape.Type, name string) int { return strings.Compare(t.Name, name) })
		if !found {
			return "", errors.New("there is no resource type " + in.Body.Type)
		}
		return types[i].Token, nil
	})
	if err != nil {
		return movedResource{}, err
	}
	return handleResource(ctx, s, token, func(c *resourceCall) (out movedResource, _ error) {
		c.subject = token
		object, err := c.openInstance(in.Body.Instance)
		if err != nil || in.Body.CheckOnly {
			return out, err
		}
		return c.moved(c.concealed(secrecy.Sources{Prior: valueOf(object)}, object), in.Body), nil
	})
}

// openInstance calls the provider only for state of an older schema, as an upgrade may need the service.
func (c *resourceCall) openInstance(instance statefile.Instance) (prc.Object, error) {
	stored := prc.Stored{Type: c.shape.Name, Version: instance.SchemaVersion, IdentityVersion: instance.IdentityVersion}
	stored.Private, stored.Tainted = instance.Private, instance.Status == statefile.Tainted
	raw, err := tfvalue.FromJSON(instance.Attributes, nil)
	if err != nil || sdkprivate.HasDamagedTimeouts(stored.Private) {
		return prc.Object{}, errors.New("its state is damaged")
	}
	raw = statefile.Mark(raw, instance.Sensitive)
	c.redactor.Learn(nil, raw)
	identity, _ := tfvalue.FromJSON(instance.Identity, nil) // none is null
	stored.Value, stored.Identity = normalize.Value(raw), normalize.Value(identity)

	schema := c.shape.Schema
	if stored.Version != schema.Version || !identity.IsNull() && schema.Identity != nil && stored.IdentityVersion != schema.IdentityVersion {
		c.redactor.Withhold(secrecy.Redacted, raw) // today's schema does not say which parts of it are secret
		object, err := c.upgrade(stored)
		if err != nil && stored.Version < schema.Version {
			err = fmt.Errorf("%w; let Terraform upgrade the state first, with `terraform apply -refresh-only`", err)
		}
		return object, err
	}
	value, err := tfvalue.FromJSON(instance.Attributes, schema.Root)
	if misfit, ok := errors.AsType[*tfvalue.TypeError](err); ok && len(misfit.Path) > 0 {
		return prc.Object{}, fmt.Errorf("its attribute %s does not fit the provider's schema; the state is damaged, or that of "+
			"another version of the provider", misfit.Path[0].Key)
	}
	if stored.Identity = normalize.Null(); err == nil && schema.Identity != nil {
		identity, err = identity.As(schema.Identity)
		stored.Identity = normalize.Value(identity)
	}
	if err == nil && c.root.Attribute("id") != nil && value.Get("id").IsEmpty() && sdkprivate.IsSDKs(schema, stored.Private) {
		err = errors.New("its state is damaged: it has no id")
	}
	return withValue(stored.Object, convert.WithBlocks(c.root, statefile.Mark(value, instance.Sensitive))), err
}

func (c *resourceCall) moved(object prc.Object, given handover.Object) (out movedResource) {
	note := func(format string, args ...any) {
		out.Body.Notes = append(out.Body.Notes, fmt.Sprintf(format, args...))
	}
	config, faults := movedinputs.Object{
		Root: c.root, State: valueOf(object), Arguments: given.Arguments, Legacy: sdkprivate.IsSDKs(c.shape.Schema, object.Private),
		Validate: func(config tfvalue.Value) diag.Diagnostics {
			config, err := c.onConfig(convert.WithBlocks(c.root, config))
			if err == nil {
				err = c.resource.Validate(c.quiet(), normalize.Value(config))
			}
			return diag.Of(err)
		},
	}.Config()
	if len(faults) > 0 {
		for _, problem := range c.problems(faults) {
			note("the provider refuses a value of its own state, so correct it in the program: %v", problem)
		}
	}
	withheld := kept.Withhold(c.root, config, true)
	out.Inputs, out.Body.Kept, out.Body.Missing = withheld.Inputs, withheld.Kept, withheld.Missing
	c.holdSecrecy(out.Inputs, config, valueOf(object), given.Instance.Sensitive)
	for _, path := range given.Ignored {
		if len(path) > 0 && c.root.Attribute(path[0].Key) != nil && c.root.Attribute(path[0].Key).Input {
			out.Body.Ignored = append(out.Body.Ignored, c.root.PulumiPath(path).String())
		}
	}

	from := secrecy.Sources{Config: config, Prior: valueOf(object)}
	object = c.concealed(from, object)
	outputs, warnings := state.EncodeToFit(c.shape, object, nil, state.MessageBytes)
	state.Seal(outputs, c.token)
	for _, warning := range warnings {
		note("%v", warning)
	}
	out.Body.Arguments = map[string]string{}
	for i, field := range c.root.Fields {
		if out.Inputs.GetFields()[field.Name] != nil {
			out.Body.Arguments[field.Name] = field.Schema.Name
		}
		if !kept.Fits(field, config.At(i)) {
			note("no program can give %s exactly: it has a null under a key, or a value of any type that is not a literal", field.Name)
		}
		if field.Schema.Timeouts && !valueOf(object).Get(field.Schema.Name).IsNull() {
			note("it has a timeouts block; give it the option customTimeouts")
		}
	}
	out.Outputs, out.Body.Token, out.Body.ID = outputs, c.token, c.idOf(object, noID)
	if valueOf(object).Get("id").IsSecret() || secrecy.Reveals(c.sources(from), valueOf(object), out.Body.ID) {
		out.Body.ID = noID
		note("its ID holds a secret, so the stack has %q in its place. Pulumi cannot encrypt an ID, and a refresh stores the real one", noID)
	}
	return out
}

// holdSecrecy notes the inputs whose secrecy does not follow from the schema.
func (c *resourceCall) holdSecrecy(inputs *structpb.Struct, config, value tfvalue.Value, sensitive []statefile.Path) {
	stored, flagged := statefile.ByAttribute(sensitive), statefile.ByAttribute(statefile.SensitivePaths(c.root.Schema, value, tfvalue.Null()))
	for i, field := range c.root.Fields {
		name := field.Schema.Name
		if field.Input && (config.At(i).HasSecret() && !field.Secret || fmt.Sprint(stored[name]) != fmt.Sprint(flagged[name])) {
			kept.HoldSecrecy(inputs, field.Name, stored[name])
		}
	}
}

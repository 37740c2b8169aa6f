package bridge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/diff"
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/bridge/internal/shell"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/normalize"
)

// engineSettings are the engine's own inputs of a provider.
var engineSettings = []string{"version", "pluginDownloadURL"}

func handleConfig[Response any](
	ctx context.Context, s *server, urn string, body func(*call) (Response, error),
) (Response, error) {
	return handle(ctx, s, urn, "provider "+s.pkg.Name, func(c *call) (none Response, _ error) {
		root, err := c.shapes.Config()
		if err != nil {
			return none, err
		}
		c.describeBy(root)
		return body(c)
	})
}

// decodeSettings returns the provider's own inputs, decoded.
func decodeSettings(root *shape.Node, inputs prop.Fields) prop.Fields {
	decoded := make(prop.Fields, len(inputs))
	for key, v := range inputs {
		if !slices.Contains(engineSettings, key) {
			decoded[key] = convert.Setting(root.Field(key), v)
		}
	}
	return decoded
}

// fillSettings is kept.Fill for settings, which can be JSON in a string.
func fillSettings(root *shape.Node, news, olds prop.Fields) (prop.Fields, []convert.Problem) {
	decoded := decodeSettings(root, news)
	filled, problems := kept.Fill(decoded, olds)
	news = editable(news)
	for key, v := range filled {
		if v != decoded[key] {
			news[key] = v
		}
	}
	if filled[kept.Key] != nil {
		news[kept.Key] = prop.Secret(prop.Plain(filled[kept.Key])) // the engine has sent it unwrapped
	}
	return news, problems
}

// withoutNulls drops the settings that an SDK has sent as the text "null".
func withoutNulls(root *shape.Node, inputs prop.Fields) prop.Fields {
	inputs = editable(inputs)
	maps.DeleteFunc(inputs, func(key string, v *structpb.Value) bool {
		return prop.Plain(v).GetStringValue() == "null" && prop.IsNull(convert.Setting(root.Field(key), v))
	})
	return inputs
}

// CheckConfig validates the provider's settings, which may be unknown, and marks the secret ones.
func (s *server) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return handleConfig(ctx, s, req.GetUrn(), func(c *call) (*pulumirpc.CheckResponse, error) {
		if s.toggle.err != nil {
			return nil, s.toggle.err
		}
		news := withoutNulls(c.root, req.GetNews().GetFields())
		if handover.UnderWay() {
			return &pulumirpc.CheckResponse{Inputs: secrecy.MarkSettings(c.root, news, news)}, nil
		}
		news, unkept := fillSettings(c.root, news, req.GetOlds().GetFields())
		if len(unkept) > 0 {
			for i, problem := range unkept {
				if isDefaultProvider(c.urn) {
					unkept[i].Reason = "this is a placeholder from the move from Terraform" + c.howToSet(problem.Path) +
						"; remove it with `pulumi config rm` if the provider needs no value"
				}
			}
			return &pulumirpc.CheckResponse{Failures: failures(unkept)}, nil
		}
		complete := withEnvDefaults(c.root, news)
		in, problems := c.convertInputs(convert.Inputs, decodeSettings(c.root, complete))
		// The engine does not say here which settings the user made secret, so no message shows any.
		c.redactor.Withhold(secrecy.Redacted, in.config)
		problems = append(problems, c.problems(c.validateSettings(c.warningAbout(c.ctx, in), in))...)
		for i := range problems {
			problems[i].Reason += c.howToSet(problems[i].Path)
		}
		return &pulumirpc.CheckResponse{Inputs: secrecy.MarkSettings(c.root, news, complete), Failures: failures(problems)}, nil
	})
}

// validateSettings also learns the credentials that the provider takes from its environment.
func (c *call) validateSettings(ctx context.Context, in inputs) error {
	prepared, err := c.provider.ValidateSettings(ctx, c.root.Schema, in.config)
	c.redactor.Learn(c.root, prepared)
	return in.locate(err)
}

// howToSet returns the command that corrects a setting.
func (c *call) howToSet(path prop.Path) string {
	if len(path) == 0 {
		return ""
	}
	key, flags := c.server.pkg.Name+":"+path.String(), ""
	field := c.root.Field(path[0].Key)
	if field == nil {
		key, field = c.server.pkg.Name+":"+path[0].Key, c.root.Field(suggest.Nearest(path[0].Key, c.root.InputNames()))
		if field == nil {
			return fmt.Sprintf(" (remove it with `pulumi config rm %s`)", shell.Word(key))
		}
		return fmt.Sprintf(" (run `pulumi config rm %s`, then `pulumi config set %s:%s VALUE`)",
			shell.Word(key), c.server.pkg.Name, field.Name)
	}
	if field.HasSecret {
		flags += "--secret "
	}
	if len(path) > 1 {
		flags += "--path "
	}
	return fmt.Sprintf(" (set it with `pulumi config set %s%s VALUE`)", flags, shell.Word(key))
}

// DiffConfig reports any change, or the engine would configure the provider with the old settings. As
// in Terraform it replaces nothing, unless the author marked a setting that was and is set.
func (s *server) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return handleConfig(ctx, s, req.GetUrn(), func(c *call) (*pulumirpc.DiffResponse, error) {
		olds, news := req.GetOldInputs().GetFields(), req.GetNews().GetFields()
		if req.GetOldInputs() == nil {
			olds = req.GetOlds().GetFields()
		}
		c.tellOfRelease(olds["version"].GetStringValue(), news["version"].GetStringValue())
		olds, unkept := fillSettings(c.root, olds, olds) // a placeholder that stays is a change
		keys := editable(olds)
		maps.Copy(keys, news)
		var entries []diff.Entry
		for key := range keys {
			field := c.root.Field(key)
			if strings.HasPrefix(key, "__") || sameSetting(field, olds[key], news[key]) {
				continue
			}
			entry := diff.Between(prop.Path{{Key: key}}, olds[key], news[key])
			wasPlaceholder := slices.ContainsFunc(unkept, func(p convert.Problem) bool { return p.Path[0].Key == key })
			entry.Replaces = field != nil && field.Override.ReplacesResources && entry.Kind == pulumirpc.PropertyDiff_UPDATE && !wasPlaceholder
			entries = append(entries, entry)
		}
		switch {
		case len(entries) > 0:
			return diff.Response(entries), nil
		case proto.Equal(req.GetOlds(), req.GetNews()):
			// The engine sends these with their secrets unwrapped, so only it can see that one became secret.
			return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}, nil
		}
		return diff.None(), nil
	})
}

// tellOfRelease says what the CLI does not: it shows no step of a default provider. The engine asks once for each of its
// resources, and the log repeats nothing.
func (c *call) tellOfRelease(before, now string) {
	if isDefaultProvider(c.urn) && before != "" && now != "" && before != now {
		c.spoke.Store(true)
		c.server.log.Say(pulumirpc.LogSeverity_INFO, "", fmt.Sprintf("the provider %s changes from %s to %s", c.server.pkg.Name, before, now))
	}
}

func isDefaultProvider(urn string) bool {
	return strings.HasPrefix(urn[strings.LastIndex(urn, ":")+1:], "default")
}

func sameSetting(field *shape.Node, old, next *structpb.Value) bool {
	if field == nil {
		return proto.Equal(old, next)
	}
	before, oldProblems := convert.StoredInputs(field, convert.Setting(field, old))
	after, newProblems := convert.StoredInputs(field, convert.Setting(field, next))
	return len(oldProblems)+len(newProblems) == 0 && before.Equal(after) && !after.HasUnknown()
}

// Configure hands the provider its settings. A refresh or a destroy passes the stored ones, unchecked.
func (s *server) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return handleConfig(ctx, s, req.GetUrn(), func(c *call) (*pulumirpc.ConfigureResponse, error) {
		if s.toggle.err != nil {
			return nil, s.toggle.err
		}
		s.run.begin()
		s.meetEngine(ctx, req)
		resp := &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}
		if handover.UnderWay() {
			return resp, nil // that import only validates, so it needs neither credentials nor the service
		}
		given, unkept := fillSettings(c.root, req.GetArgs().GetFields(), req.GetArgs().GetFields())
		for i := range unkept {
			unkept[i].Reason = "the stack has stored a placeholder from the move from Terraform; give the real value, and " +
				"store it with `pulumi up`, without --refresh"
		}
		in, problems := c.convertInputs(convert.StoredInputs, withEnvDefaults(c.root, decodeSettings(c.root, given)))
		if err := asError(append(unkept, problems...)); err != nil {
			return nil, err
		}
		s.settings.Store(&settings{c.root, in.config})
		if c.root.HasSecret {
			// Only for the provider's own credentials. Settings that it refuses are no reason to fail a destroy.
			_ = c.validateSettings(diag.WithWarnings(c.ctx, func(diag.Diagnostic) {}), in)
		}
		return resp, in.locate(c.session.Configure(c.warningAbout(c.ctx, in), normalize.Value(in.config)))
	})
}

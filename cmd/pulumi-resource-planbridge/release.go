package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

const versionKey = "version"

// The engine hides a provider's old parameters from DiffConfig, so hidden settings stand for them. Each says all in its
// key, and is null: the engine passes over nulls when it compares settings, so a stack gets its first with no update.
const (
	// releasePrefix names the provider's release where the engine's version does not. For an explicit provider in YAML,
	// the engine puts the plugin's version there, and refuses any other from CheckConfig.
	releasePrefix = "__release:"
	// overridesPrefix starts a digest of the overrides. Unless a change of them is an update, an engine that has
	// refreshed first goes on with the instance that has the old ones.
	overridesPrefix = "__overrides:"
)

// overridesDigest is empty for a package that has the defaults.
func (p parameters) overridesDigest() string {
	if p.Overrides.IsZero() && !p.Takeover {
		return ""
	}
	saved, _ := p.Overrides.MarshalJSON() // it returns what it holds
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%t %s", p.Takeover, saved)))
}

// withHidden returns checked settings with the hidden ones that they need.
func (p *plugin) withHidden(settings *structpb.Struct) *structpb.Struct {
	fields := map[string]*structpb.Value{}
	maps.Copy(fields, settings.GetFields())
	if version := fields[versionKey].GetStringValue(); version != "" && version != p.chosen.release() {
		fields[releasePrefix+p.chosen.release()] = structpb.NewNullValue()
	}
	if digest := p.chosen.overridesDigest(); digest != "" {
		fields[overridesPrefix+digest] = structpb.NewNullValue()
	}
	return &structpb.Struct{Fields: fields}
}

// cutHidden takes the hidden settings out, and returns what they say.
func cutHidden(settings *structpb.Struct) (release, overrides string) {
	for key := range settings.GetFields() {
		for prefix, into := range map[string]*string{releasePrefix: &release, overridesPrefix: &overrides} {
			if rest, ok := strings.CutPrefix(key, prefix); ok {
				*into = rest
				delete(settings.GetFields(), key)
			}
		}
	}
	return release, overrides
}

// DiffConfig makes an update of another release or other overrides, which the bridge cannot see.
func (p *plugin) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	req = proto.CloneOf(req)
	cutHidden(req.GetOlds())
	cutHidden(req.GetNews())
	release, overrides := cutHidden(req.GetOldInputs())
	// An import stores the package's version also for an explicit provider in YAML.
	olds, next := req.GetOldInputs().GetFields(), req.GetNews().GetFields()[versionKey]
	if release == "" && olds[versionKey].GetStringValue() == p.chosen.Version && next.GetStringValue() == pluginVersion {
		olds[versionKey] = next
	}
	resp, err := p.Server.DiffConfig(ctx, req)
	if err != nil {
		return nil, err
	}
	upgrades := release != "" && release != p.chosen.release()
	if upgrades && !slices.Contains(resp.GetDiffs(), versionKey) {
		p.tell(fmt.Sprintf("the provider %s changes from %s to %s", p.chosen.Name, release, p.chosen.release()))
	}
	if upgrades || overrides != p.chosen.overridesDigest() {
		resp.Changes = pulumirpc.DiffResponse_DIFF_SOME
	}
	return resp, nil
}

// explainOlderVersion answers the warning with which the engine has begun a refresh or a destroy.
func (p *plugin) explainOlderVersion(req *pulumirpc.ConfigureRequest) {
	own, err := goversion.NewVersion(p.chosen.Version)
	if err != nil || req.GetArgs().GetFields()[versionKey].GetStringValue() != pluginVersion ||
		!own.GreaterThan(goversion.Must(goversion.NewVersion(pluginVersion))) {
		return
	}
	if command := p.commandLine(); slices.Contains(command, "refresh") || slices.Contains(command, "destroy") {
		p.tell(fmt.Sprintf("This runs %s %s. Pulumi's warning of %s is harmless: for an explicit provider in YAML, it takes "+
			"the plugin's version for the package's.", p.chosen.Name, p.chosen.Version, pluginVersion))
	}
}

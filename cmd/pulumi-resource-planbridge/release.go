package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	versionKey = "version"
	// releasePrefix starts a hidden setting that names the provider's release where the engine's version does not. For an
	// explicit provider in YAML, the engine puts the plugin's version there, and refuses any other from CheckConfig.
	// The release is in the key, and the value is null: the engine passes over nulls when it compares settings, so a
	// stack gets its first such setting with no update.
	releasePrefix = "__release:"
)

// withRelease returns checked settings with the hidden one, if they need it.
func (p *plugin) withRelease(settings *structpb.Struct) *structpb.Struct {
	if version := settings.GetFields()[versionKey].GetStringValue(); version == "" || version == p.chosen.release() {
		return settings
	}
	fields := maps.Clone(settings.GetFields())
	fields[releasePrefix+p.chosen.release()] = structpb.NewNullValue()
	return &structpb.Struct{Fields: fields}
}

// cutRelease takes the hidden setting out, and returns its release or "".
func cutRelease(settings *structpb.Struct) (release string) {
	for key := range settings.GetFields() {
		if rest, ok := strings.CutPrefix(key, releasePrefix); ok {
			release = rest
			delete(settings.GetFields(), key)
		}
	}
	return release
}

// DiffConfig makes an update of another release, which the bridge cannot see.
func (p *plugin) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	req = proto.CloneOf(req)
	cutRelease(req.GetOlds())
	cutRelease(req.GetNews())
	before, now := cutRelease(req.GetOldInputs()), p.chosen.release()
	resp, err := p.Server.DiffConfig(ctx, req)
	if err != nil || before == "" || before == now {
		return resp, err
	}
	if !slices.Contains(resp.GetDiffs(), versionKey) {
		p.tell(fmt.Sprintf("the provider %s changes from %s to %s", p.chosen.Name, before, now))
	}
	resp.Changes = pulumirpc.DiffResponse_DIFF_SOME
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

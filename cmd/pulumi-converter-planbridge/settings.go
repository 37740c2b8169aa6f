package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

const providerTypes = "pulumi:providers:"

// convertProvider carries a provider block over: a default one into the stack's configuration, and any other as the
// explicit provider that it returns.
func (m *move) convertProvider(ctx context.Context, pkg *servingPackage, provider address.Provider) (*pulumirpc.ResourceImport, error) {
	block, known := m.packages.folder.Provider(provider)
	block.ForConfig = provider.IsDefault()
	settings, err := plugin.Call[handover.Resource](ctx, pkg.Plugin, handover.Settings, handover.Message[handover.ProviderBlock]{Body: block})
	if err != nil {
		return nil, err
	}
	if !known {
		m.notes.add(lacking, "%s: its block was not found, so give the provider any settings that it had. With others, "+
			"a refresh can take its objects for gone", provider)
	}
	if provider.IsDefault() {
		m.configure(ctx, pkg.release.Name, settings)
		return nil, nil
	}
	if names := settings.Body.Kept; len(names) > 0 {
		m.notes.add(withheld, "%s: %s", provider, strings.Join(names, ", "))
	}
	if names := settings.Body.Missing; len(names) > 0 {
		m.notes.add(lacking, "%s: %s, which the block computes; put the values in the program, and run `pulumi up` before any refresh", provider, strings.Join(names, ", "))
	}
	explicit := pkg.newImport(providerTypes+pkg.release.Name, provider.PulumiName())
	explicit.Inputs = settings.Inputs
	return explicit, nil
}

// configure gives the stack those of a default provider's settings that it lacks, and names the ones that it cannot.
// A computed one gets a placeholder. The import stores the settings, and a refresh without one could lose every object.
func (m *move) configure(ctx context.Context, pkg string, settings converted) {
	values := settings.Inputs.GetFields()
	names := slices.Concat(slices.Collect(maps.Keys(values)), settings.Body.Missing)
	if slices.Sort(names); len(names) == 0 {
		return
	}
	has, hindrance := m.configuration(ctx, pkg)
	for _, name := range slices.Compact(names) {
		key, computed := pkg+":"+name, slices.Contains(settings.Body.Missing, name)
		text, secret := settingText(values[name])
		command := "pulumi config set " + key
		if secret {
			command = "pulumi config set --secret " + key
		}
		old, found := has[key]
		if found && (!computed || old.Value != text) {
			if !computed && old.differsFrom(text) {
				m.notes.add(toCheck, "the setting %s differs from the provider block's, and the stack's stays. A refresh can take the objects for gone", key)
			}
			continue
		}
		err := hindrance
		if err == nil && values[name] != nil {
			err = m.set(ctx, key, text, secret && !computed)
		}
		switch {
		case computed:
			m.notes.add(lacking, "the setting %s, which the provider block computes; run `%s`, and `pulumi up` before any refresh", key, command)
		case err == nil:
			m.notes.add(changed, "set %s in the stack's configuration", key)
		case !m.cli.onlyPreviews():
			m.notes.add(lacking, "the setting %s: %v; run `%s`, and `pulumi up` before any refresh", key, err, command)
		}
	}
}

// A setting is an entry of `pulumi config --json`. A secret one has no value there.
type setting struct {
	Value  string
	Secret bool
}

// differsFrom leaves out objects and lists, which have many spellings.
func (s setting) differsFrom(text string) bool {
	return !s.Secret && s.Value != text && !strings.ContainsAny(text, "{[")
}

// configuration returns the stack's keys, and why none may be added for a package.
func (m *move) configuration(ctx context.Context, pkg string) (has map[string]setting, _ error) {
	listed, listErr := m.cli.run(ctx, "", m.cli.onStack("config", "--json")...)
	exported, exportErr := m.cli.run(ctx, "", m.cli.onStack("stack", "export")...)
	if err := cmp.Or(listErr, exportErr, json.Unmarshal(listed, &has)); err != nil {
		return nil, err
	}
	switch {
	case m.cli.onlyPreviews():
		return has, errors.New("this is only a preview")
	case bytes.Contains(exported, []byte(`"`+providerTypes+pkg+`"`)):
		return has, errors.New("it would also apply to resources that the stack has")
	}
	return has, nil
}

// set passes the value on standard input, as other users can see a command line.
func (m *move) set(ctx context.Context, key, text string, secret bool) error {
	secrecy := "--plaintext"
	if secret {
		secrecy = "--secret"
	}
	_, err := m.cli.run(ctx, text+"\n", m.cli.onStack("config", "set", secrecy, key)...) // it takes one line end off
	return err
}

// settingText returns a value as a stack's configuration has it.
func settingText(value *structpb.Value) (text string, secret bool) {
	value = revealed(value, func() { secret = true })
	if isText(value) {
		return value.GetStringValue(), secret
	}
	encoded, _ := json.Marshal(value.AsInterface()) // that has only what JSON can hold
	return string(encoded), secret
}

// revealed unwraps every secret in a value, in place.
func revealed(v *structpb.Value, onSecret func()) *structpb.Value {
	v, secret := prop.Reveal(v)
	if secret {
		onSecret()
	}
	for key, field := range v.GetStructValue().GetFields() {
		v.GetStructValue().Fields[key] = revealed(field, onSecret)
	}
	for i, elem := range v.GetListValue().GetValues() {
		v.GetListValue().Values[i] = revealed(elem, onSecret)
	}
	return v
}

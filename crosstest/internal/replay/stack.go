package replay

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// storedResource is what a replay carries of a resource from one stack to the next.
type storedResource struct {
	URN                  string              `json:"urn"`
	Custom               bool                `json:"custom"`
	ID                   string              `json:"id"`
	Type                 string              `json:"type"`
	Inputs               json.RawMessage     `json:"inputs,omitempty"`
	Outputs              json.RawMessage     `json:"outputs,omitempty"`
	Provider             string              `json:"provider,omitempty"`
	Dependencies         []string            `json:"dependencies,omitempty"`
	PropertyDependencies map[string][]string `json:"propertyDependencies,omitempty"`
	CustomTimeouts       json.RawMessage     `json:"customTimeouts,omitempty"`
	ImportID             string              `json:"importID,omitempty"`
	InitErrors           []string            `json:"initErrors,omitempty"`
	Taint                bool                `json:"taint,omitempty"`
	// Delete and PendingReplacement mark what is not the resource's current object.
	Delete             bool `json:"delete,omitempty"`
	PendingReplacement bool `json:"pendingReplacement,omitempty"`
}

type checkpoint struct {
	Version    int `json:"version"`
	Checkpoint struct {
		Stack  string `json:"stack"`
		Latest struct {
			Secrets   secretsManager   `json:"secrets_providers"`
			Resources []storedResource `json:"resources"`
		} `json:"latest"`
	} `json:"checkpoint"`
}

type secretsManager struct {
	Type  string `json:"type"`
	State struct {
		URL string `json:"url"`
		Key []byte `json:"encryptedkey"`
	} `json:"state"`
}

func (s *Session) urn(token, name string) string {
	return fmt.Sprintf("urn:pulumi:%s::%s::%s::%s", pulumicli.StackName, s.project, token, name)
}

func (of *provider) token() string { return "pulumi:providers:" + of.kit.pkg.Name }

func (p *replay) providerURN(of *provider) string { return p.session.urn(of.token(), of.name) }

// writeStack gives a new stack its resources, and the session's key.
func (s *Session) writeStack(stack *pulumicli.Stack, resources []storedResource) error {
	if err := stack.WriteProgram("name: " + s.project + "\nruntime: yaml\n"); err != nil {
		return err
	}
	var file checkpoint
	file.Version, file.Checkpoint.Stack = 3, "organization/"+s.project+"/"+pulumicli.StackName
	latest := &file.Checkpoint.Latest
	latest.Resources, latest.Secrets.Type, latest.Secrets.State.URL = resources, "cloud", pulumicli.SecretsProvider
	latest.Secrets.State.Key = base64.StdEncoding.AppendEncode(nil, s.key[:])
	settings := fmt.Appendf(nil, "secretsprovider: %s\nencryptedkey: %s\n", pulumicli.SecretsProvider, base64.StdEncoding.EncodeToString(latest.Secrets.State.Key))
	text, err := json.Marshal(file)
	return errors.Join(err, os.WriteFile(stack.StatePath(), text, 0o600),
		os.WriteFile(filepath.Join(stack.Dir, "Pulumi."+pulumicli.StackName+".yaml"), settings, 0o600))
}

// resources returns the stack that a run starts with.
func (r *run) resources() ([]storedResource, error) {
	stored := slices.DeleteFunc(slices.Clone(r.objects), func(o *object) bool { return o.entry == nil })
	slices.SortStableFunc(stored, func(a, b *object) int { return cmp.Compare(a.entry.position, b.entry.position) })
	var resources []storedResource
	for _, of := range r.providers {
		settings, err := r.settingsInStack(of, stored)
		if err != nil {
			return nil, err
		}
		if settings != nil {
			resources = append(resources, storedResource{URN: r.providerURN(of), Custom: true, ID: of.id, Type: of.token(), Inputs: settings, Outputs: settings})
		}
	}
	placed := map[string]bool{}
	onlyPlaced := func(urns []string) []string {
		return slices.DeleteFunc(slices.Clone(urns), func(urn string) bool { return !placed[urn] })
	}
	for _, o := range stored {
		resource := o.entry.resource
		resource.URN, resource.Provider = r.storedURN(o), r.providerURN(o.provider)+"::"+o.provider.id
		resource.Taint = o.Stored.Tainted && !o.entry.tainted || o.Forced() && !o.Stored.Tainted
		resource.Dependencies, resource.PropertyDependencies = onlyPlaced(resource.Dependencies), maps.Clone(resource.PropertyDependencies)
		for name, urns := range resource.PropertyDependencies {
			resource.PropertyDependencies[name] = onlyPlaced(urns)
		}
		placed[resource.URN], resources = true, append(resources, resource)
	}
	return resources, nil
}

// settingsInStack returns a provider's old inputs where a program will bring it the new ones, and else the new
// ones, which Terraform uses throughout. It is nil for a provider that the program will create.
func (r *run) settingsInStack(of *provider, stored []*object) (json.RawMessage, error) {
	at := slices.IndexFunc(stored, func(o *object) bool { return o.provider == of })
	switch {
	case r.hasProgram() && at < 0:
		return nil, nil
	case r.hasProgram() && stored[at].entry.settings != nil:
		return stored[at].entry.settings, nil
	}
	settings, err := r.storedSettings(of, r.walk)
	return asStored(settings), err
}

// storedURN is under the old address and type for an object that moves.
func (p *replay) storedURN(o *object) string {
	if o.Stored.Deposed != "" {
		return p.session.urn(o.entry.resource.Type, o.Address)
	}
	return p.session.urn(o.entry.resource.Type, o.Stored.Address)
}

// asStored writes properties as a stack's file may have them, with secrets that are still to be encrypted.
func asStored(properties *structpb.Struct) json.RawMessage {
	text, _ := json.Marshal(withPlaintext(prop.Object(properties.GetFields()))) // it came from JSON's own types
	return text
}

func withPlaintext(v *structpb.Value) *structpb.Value {
	if plain, secret := prop.Reveal(v); secret {
		text, _ := json.Marshal(withPlaintext(plain))
		return prop.Object(prop.Fields{prop.SignatureKey: prop.Get(v, prop.SignatureKey), "plaintext": structpb.NewStringValue(string(text))})
	}
	if object := v.GetStructValue(); object != nil {
		fields := prop.Fields{}
		for key, field := range object.GetFields() {
			fields[key] = withPlaintext(field)
		}
		return prop.Object(fields)
	}
	if list := v.GetListValue(); list != nil {
		elems := slices.Clone(list.GetValues())
		for i, elem := range elems {
			elems[i] = withPlaintext(elem)
		}
		return prop.Array(elems...)
	}
	return v
}

// Package statefile reads and writes terraform.tfstate, in the format that Terraform and OpenTofu share.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Version is that of the format since Terraform 0.12.
const Version = 4

// File is a whole state.
type File struct {
	Version          int                        `json:"version"`
	TerraformVersion string                     `json:"terraform_version"`
	Serial           uint64                     `json:"serial"`
	Lineage          string                     `json:"lineage"`
	Outputs          map[string]json.RawMessage `json:"outputs"`
	Resources        []*Resource                `json:"resources"`
}

// Managed is the Mode of every resource but a data source.
const Managed = "managed"

// Resource is one block of a configuration, in one instance of its module.
type Resource struct {
	// Module is empty for the root, or such as module.net["a"].
	Module string `json:"module,omitempty"`
	Mode   string `json:"mode"`
	Type   string `json:"type"`
	Name   string `json:"name"`
	// Provider is such as provider["registry.example/acme/pet"].west.
	Provider  string     `json:"provider,omitempty"`
	Instances []Instance `json:"instances"`
}

// Tainted is the Status of an object that must be replaced.
const Tainted = "tainted"

// Instance is one object.
type Instance struct {
	// Key is a number for count, a string for for_each, and otherwise absent.
	Key    json.RawMessage `json:"index_key,omitempty"`
	Status string          `json:"status,omitempty"`
	// Deposed names an old object that a replacement has not yet deleted.
	Deposed string `json:"deposed,omitempty"`
	// Provider is OpenTofu's, for a provider block with for_each.
	Provider            string          `json:"provider,omitempty"`
	SchemaVersion       int64           `json:"schema_version"`
	Attributes          json.RawMessage `json:"attributes,omitempty"`
	Sensitive           []Path          `json:"sensitive_attributes"`
	IdentityVersion     int64           `json:"identity_schema_version"`
	Identity            json.RawMessage `json:"identity,omitempty"`
	Private             []byte          `json:"private,omitempty"`
	Dependencies        []string        `json:"dependencies,omitempty"`
	CreateBeforeDestroy bool            `json:"create_before_destroy,omitempty"`
}

// Address returns the resource's address, without an instance's key.
func (r *Resource) Address() string { return strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") }

const rewrite = "run `terraform apply -refresh-only` with Terraform 0.13 or later, which writes it anew"

// Parse reads a state. Its errors never quote the text, which holds secrets.
func Parse(text []byte) (*File, error) {
	var head struct {
		Version   *int
		Encrypted json.RawMessage `json:"encrypted_data"`
		Backend   json.RawMessage
		Shown     json.RawMessage `json:"format_version"`
	}
	err := json.Unmarshal(text, &head)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("it is empty")
	case isSyntax && syntax.Offset >= int64(len(text)):
		return nil, errors.New("it is damaged: its JSON is cut short")
	case isSyntax:
		return nil, fmt.Errorf("it is damaged, or no state: line %d is not JSON", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	case head.Encrypted != nil:
		return nil, errors.New("it is encrypted; pipe in the output of `tofu state pull`")
	case head.Backend != nil:
		return nil, errors.New("it only names a backend; pipe in the output of `terraform state pull`")
	case head.Shown != nil:
		return nil, errors.New("it is the output of `terraform show -json`, which lacks part of the state; use `terraform state pull`")
	case err != nil || head.Version == nil:
		return nil, errors.New("it is no Terraform state: it has no version")
	case *head.Version > Version:
		return nil, fmt.Errorf("its format has version %d, which is newer than the version %d that planbridge knows", *head.Version, Version)
	case *head.Version < Version:
		return nil, fmt.Errorf("its format has version %d; %s", *head.Version, rewrite)
	}
	var file File
	if err := json.Unmarshal(text, &file); err != nil {
		if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("it is damaged: %s has the wrong type", misfit.Field)
		}
		return nil, errors.New("it is damaged: some private data is not base64")
	}
	for i, r := range file.Resources {
		if r == nil || r.Type == "" || r.Name == "" || r.Mode == "" {
			return nil, fmt.Errorf("it is damaged: resource %d lacks its mode, type or name", i+1)
		}
		if err := r.check(); err != nil {
			return nil, fmt.Errorf("%s %w", r.Address(), err)
		}
	}
	return &file, nil
}

func (r *Resource) check() error {
	for _, instance := range r.Instances {
		switch {
		case r.Mode != Managed:
		case !bytes.HasPrefix(instance.Attributes, []byte("{")):
			return errors.New("has no attributes in today's form; " + rewrite)
		case instance.Status != "" && instance.Status != Tainted:
			return errors.New("is damaged: its status is unknown")
		case instance.SchemaVersion < 0 || instance.IdentityVersion < 0:
			return errors.New("is damaged: a schema version is negative")
		}
	}
	return nil
}

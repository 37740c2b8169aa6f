// Package recording is what is kept of a Terraform command: each call to a provider as its bytes, and as much
// of the state, the plan and the configuration as says which object a call was about.
package recording

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/outline"
)

// Version is that of the format.
const Version = 1

// Mode is what a command sets out to do with the objects in the state.
type Mode string

// The modes.
const (
	Normal      Mode = "normal"
	Destroy     Mode = "destroy"
	RefreshOnly Mode = "refresh-only"
	ImportOnly  Mode = "import"
)

// Step is one Terraform command that works with providers.
type Step struct {
	Version int `json:"version"`
	// Number counts from 1, in the order in which the commands ended.
	Number int `json:"number"`
	// Verb is plan, apply, destroy, refresh or import.
	Verb string `json:"verb"`
	Mode Mode   `json:"mode"`
	// Imported is the address that an import names.
	Imported string `json:"imported,omitempty"`
	Failed   bool   `json:"failed,omitempty"`
	// Errors has the summaries of Terraform's errors.
	Errors []string `json:"errors,omitempty"`
	// Gap, unless empty, says what could not be recorded.
	Gap string `json:"gap,omitempty"`

	// Files has the text of the root module, by file name. It is only for the reader of a failure.
	Files   map[string]string `json:"files,omitempty"`
	Outline outline.Outline   `json:"outline,omitempty"`
	Before  State             `json:"before"`
	// After is empty for a plan.
	After State `json:"after"`
	// Plan is what a plan that succeeded came to.
	Plan *Plan `json:"plan,omitempty"`
	// Saved is the step that made the plan which this one applies.
	Saved *Step `json:"saved,omitempty"`

	Providers []Provider `json:"providers,omitempty"`
	// Calls are Terraform's, in the order in which they began.
	Calls []*Call `json:"calls,omitempty"`
	// Extra are the calls that only Pulumi made, as the live provider answered them.
	Extra []*Call `json:"extra,omitempty"`
}

// Provider is one that the command called.
type Provider struct {
	// Address is the source address, such as example.com/acme/pet.
	Address string `json:"address"`
	// SchemaID names the file that holds Schema, which many steps share.
	SchemaID string  `json:"schema"`
	Schema   *Schema `json:"-"`
}

// Name returns the last part of the address.
func (p Provider) Name() string { return p.Address[strings.LastIndex(p.Address, "/")+1:] }

// Schema has a provider's answers to the two calls that ask for its schemas.
type Schema struct {
	Protocol   int    `json:"protocol"`
	Types      []byte `json:"types"`
	Identities []byte `json:"identities,omitempty"`
}

// State has the managed objects of a Terraform state.
type State struct {
	Lineage string    `json:"lineage,omitempty"`
	Objects []*Object `json:"objects,omitempty"`
}

// Object is one object of a state.
type Object struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	// Deposed is the key of a replaced object that is still to be deleted.
	Deposed    string          `json:"deposed,omitempty"`
	Tainted    bool            `json:"tainted,omitempty"`
	Version    int64           `json:"version"`
	Attributes json.RawMessage `json:"attributes"`
	Private    []byte          `json:"private,omitempty"`
	// Sensitive names the top-level attributes that hold something sensitive.
	Sensitive []string `json:"sensitive,omitempty"`
}

// Plan is what `terraform show -json` tells of a plan.
type Plan struct {
	Changes []*Change `json:"changes"`
}

// Change is the plan for one managed object.
type Change struct {
	Address string `json:"address"`
	// Previous is the address in the state, if the object moves.
	Previous string `json:"previous,omitempty"`
	Type     string `json:"type"`
	Deposed  string `json:"deposed,omitempty"`
	// Actions are Terraform's own words, in order: no-op, create, update, delete or forget.
	Actions   []string `json:"actions"`
	Importing bool     `json:"importing,omitempty"`
	// After is the planned value, less what is unknown.
	After json.RawMessage `json:"after,omitempty"`
	// Forcing and Sensitive name top-level attributes.
	Forcing   []string `json:"forcing,omitempty"`
	Sensitive []string `json:"sensitive,omitempty"`
}

// Does reports whether one of the change's actions is the given one.
func (c *Change) Does(action string) bool { return slices.Contains(c.Actions, action) }

// Planning returns the step that made this one's plan, which is itself unless the plan was saved.
func (s *Step) Planning() *Step {
	if s.Saved != nil {
		return s.Saved
	}
	return s
}

// Lineage tells the steps of one Terraform state from those of others. It is empty if there is no state yet.
func (s *Step) Lineage() string {
	if s.Before.Lineage != "" {
		return s.Before.Lineage
	}
	return s.After.Lineage
}

// BuiltIn reports whether Terraform serves a type by itself, so that no provider hears of it.
func BuiltIn(typeName string) bool { return typeName == "terraform_data" }

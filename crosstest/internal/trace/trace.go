// Package trace records what one side of a cross-test does to a provider. It decodes with cty and the
// provider's own protocol schema, and with none of the bridge's conversion.
package trace

import (
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// Case is what one side did for one case.
type Case struct {
	Vars map[string]string
	// Steps has an entry for each step. Those after a failure are empty.
	Steps []Step
}

// Step has the CLI runs of one step. A run that did not happen is nil: a refresh has no Plan, and a
// failed Plan is followed by nothing.
type Step struct {
	Plan, Apply, Replan *Phase
	// Program, unless nil, writes the step as a person would run it.
	Program func() string
}

// Error returns the errors that the step's plan or apply gave, or "".
func (s Step) Error() string { return s.Plan.Error() + s.Apply.Error() }

// Phase is one case's part in one CLI run.
type Phase struct {
	Errors []string
	// Names has Terraform's name for each property that Pulumi's Errors may spell otherwise.
	Names map[string]string
	// Leaks has those of the case's Secrets that were readable.
	Leaks []string
	// Configure is the last configuration that the provider was given, or nil.
	Configure *Call
	// Resources are keyed by their address in Terraform.
	Resources map[string]*Resource
}

// Error returns the run's errors, or "".
func (p *Phase) Error() string {
	if p == nil {
		return ""
	}
	return strings.Join(p.Errors, "\n")
}

// Message returns a diagnostic as an entry of Errors.
func Message(summary, detail string) string {
	return strings.TrimSpace(strings.TrimSuffix(summary+": "+detail, ": "))
}

// Fail adds an error.
func (p *Phase) Fail(message string) {
	if message = strings.TrimSpace(message); !slices.Contains(p.Errors, message) {
		p.Errors = append(p.Errors, message)
	}
}

// Resource returns the record of an address, which is empty if nothing happened to it.
func (p *Phase) Resource(address string) *Resource {
	if p == nil {
		return &Resource{Action: None}
	}
	if p.Resources == nil {
		p.Resources = map[string]*Resource{}
	}
	if p.Resources[address] == nil {
		p.Resources[address] = &Resource{Action: None}
	}
	return p.Resources[address]
}

// Action is what a CLI decides to do with a resource.
type Action string

// The actions.
const (
	None               Action = "none"
	Create             Action = "create"
	Update             Action = "update"
	Delete             Action = "delete"
	ReplaceDeleteFirst Action = "replace, deleting first"
	ReplaceCreateFirst Action = "replace, creating first"
)

// Replaces reports whether the action is a replacement, in either order.
func (a Action) Replaces() bool { return a == ReplaceDeleteFirst || a == ReplaceCreateFirst }

// Resource is one resource's part in one CLI run.
type Resource struct {
	Action Action
	Calls  []*Call
	// Forcing has the sorted top-level attributes that force a replacement, in Terraform's spelling.
	Forcing []string

	// MarksOnly says that Terraform updates the resource though the provider plans no change.
	MarksOnly bool
	// Change is the resource's entry in `terraform show -json`. Only Terraform's Plan has it.
	Change *tfjson.ResourceChange

	// DiffRequest and DiffResponse are the engine's last Diff, if it made one.
	DiffRequest  *pulumirpc.DiffRequest
	DiffResponse *pulumirpc.DiffResponse
	// Shape is how the bridge spells the resource's type, if there is a Diff or there are Outputs.
	Shape *shape.Node
	// Outputs are what the Pulumi program was given, or nil.
	Outputs *structpb.Struct
	// Shown is Outputs under Terraform's names. Show gives what it should be for a Terraform state.
	Shown cty.Value
	Show  func(state cty.Value) cty.Value
	// Readable has the parts of Outputs that are not secret, but for those that an override makes so.
	Readable []Place
	// Exposed has those that an override, the program or the earlier outputs make secret.
	Exposed []Place
	// Unknowns says that the Pulumi program gave the resource an unknown input.
	Unknowns bool
}

// Of returns the calls of one method.
func (r *Resource) Of(method Method) []*Call {
	return Only(method, r.Calls)
}

// Spoiled is the error of a CLI run that ended early for every case in it.
type Spoiled struct {
	Command string
	Output  string
}

func (s *Spoiled) Error() string { return fmt.Sprintf("%s failed:\n%s", s.Command, s.Output) }

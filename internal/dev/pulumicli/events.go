package pulumicli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
)

// A Step is one operation of the engine on one resource.
type Step struct {
	// Op is create, update, delete, same, replace, create-replacement,
	// delete-replaced, import, read and so on. A refresh has what it found:
	// same, update or delete.
	Op   string
	URN  URN
	Type string
	// Keys are the properties that cause a replacement, Diffs those that changed.
	Keys, Diffs []string
	// DetailedDiff is keyed by property path.
	DetailedDiff map[string]struct{ DiffKind string }
	// Old and New hide secrets. Old is empty for a create, New for a delete.
	Old, New Resource
	// Failed is set when the operation ended in an error.
	Failed bool
}

// A Diagnostic is one message.
type Diagnostic struct {
	URN URN
	// Severity is debug, info, info#err, warning or error.
	Severity string
	Message  string
}

// A URN identifies a resource.
type URN string

// Name is the resource's name in the program.
func (u URN) Name() string {
	parts := strings.SplitN(string(u), "::", 4)
	return parts[len(parts)-1]
}

// Ops lists each resource's operations by its name, in order and joined by
// spaces. A replacement that deletes first is
// "delete-replaced replace create-replacement".
func (r Result) Ops() map[string]string {
	ops := map[string]string{}
	for _, step := range r.Steps {
		ops[step.URN.Name()] = strings.TrimSpace(ops[step.URN.Name()] + " " + step.Op)
	}
	return ops
}

// Changes is Ops without the resources that stayed the same.
func (r Result) Changes() map[string]string {
	r.Steps = slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return step.Op == "same" })
	return r.Ops()
}

type stepEvent struct{ Metadata Step }

type event struct {
	ResourcePreEvent, ResOutputsEvent, ResOpFailedEvent *stepEvent
	DiagnosticEvent                                     *Diagnostic
	PreludeEvent                                        *struct{}
}

func (r *Result) readEvents(path string) error {
	log, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r.Events = string(log)
	for line := range strings.Lines(r.Events) {
		if !strings.HasSuffix(line, "\n") {
			break // the CLI was killed while it wrote
		}
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return err
		}
		r.record(e)
	}
	return nil
}

func (r *Result) record(e event) {
	switch {
	case e.PreludeEvent != nil:
		r.Steps = nil // any so far were the preview's
	case e.DiagnosticEvent != nil:
		r.Diagnostics = append(r.Diagnostics, *e.DiagnosticEvent)
	case e.ResourcePreEvent != nil:
		if step := e.ResourcePreEvent.Metadata; !implicit(step.Type, step.URN) {
			r.Steps = append(r.Steps, step)
		}
	case e.ResOutputsEvent != nil:
		r.finish(e.ResOutputsEvent.Metadata)
	case e.ResOpFailedEvent != nil:
		e.ResOpFailedEvent.Metadata.Failed = true
		r.finish(e.ResOpFailedEvent.Metadata)
	}
}

// finish puts a step's outcome in the place where it began.
func (r *Result) finish(done Step) {
	for i, begun := range slices.Backward(r.Steps) {
		if begun.URN == done.URN && (begun.Op == done.Op || begun.Op == "refresh") {
			r.Steps[i] = done
			return
		}
	}
}

// implicit reports whether the engine made the resource without being asked.
func implicit(typ string, urn URN) bool {
	return typ == "pulumi:pulumi:Stack" || strings.HasPrefix(typ, "pulumi:providers:") && strings.HasPrefix(urn.Name(), "default")
}

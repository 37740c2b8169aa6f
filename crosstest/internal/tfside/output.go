package tfside

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// How an address, a file name or a message gives away the case or the provider that it is about.
var (
	caseMention = regexp.MustCompile(`(?:\bp\d+_|\bterraform_data\.|^)c(\d+)(?:_r\d|_step\d|\.tf)`)
	hostMention = regexp.MustCompile(`(?:^|/hashicorp/)p(\d+)\b`)
)

func number(mention *regexp.Regexp, text string) int {
	found := mention.FindStringSubmatch(text)
	if found == nil {
		return -1
	}
	n, _ := strconv.Atoi(found[1])
	return n
}

// event is a line of Terraform's -json output.
type event struct {
	Type       string
	Diagnostic struct {
		Severity, Summary, Detail, Address string
		Range                              struct{ Filename string }
	}
	Change struct {
		Action   string
		Resource struct {
			Type string `json:"resource_type"`
		}
	}
}

var actions = map[string]trace.Action{
	"create": trace.Create, "update": trace.Update, "delete": trace.Delete, "replace": trace.ReplaceDeleteFirst,
}

func resourcesByAlias(run trace.Run, phases trace.Phases) map[string]*trace.Resource {
	resources := map[string]*trace.Resource{}
	for _, a := range run.Actors {
		for _, address := range a.Addresses {
			resources[alias(a, address)] = phases[a].Resource(address)
		}
	}
	return resources
}

// readEvents notes each planned action and each error, and returns the errors that are no case's own.
func readEvents(output []byte, run trace.Run, phases trace.Phases) (unclaimed []string) {
	resources := resourcesByAlias(run, phases)
	for line := range bytes.Lines(output) {
		var e event
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		if r, action := resources[e.Change.Resource.Type], actions[e.Change.Action]; e.Type == "planned_change" && r != nil && action != "" {
			r.Action = action
		}
		if d := e.Diagnostic; d.Severity == "error" {
			text := trace.Message(d.Summary, d.Detail)
			noted := slices.ContainsFunc(run.Actors, func(a *trace.Actor) bool { return slices.Contains(phases[a].Errors, text) })
			if !blame(run, phases, d.Range.Filename+" "+d.Address+" "+text, text) && !noted {
				unclaimed = append(unclaimed, text)
			}
		}
	}
	return unclaimed
}

func blame(run trace.Run, phases trace.Phases, clues, message string) (claimed bool) {
	index, host := number(caseMention, clues), number(hostMention, clues)
	for _, a := range run.Actors {
		if a.Index == index || index < 0 && a.Host == host || len(run.Actors) == 1 {
			own := message
			for _, address := range slices.Backward(a.Addresses) { // r10 before r1
				own = strings.ReplaceAll(own, alias(a, address), target{address: address}.typeName())
			}
			phases[a].Fail(own)
			claimed = true
		}
	}
	return claimed
}

// readPlan adds what only `show -json` tells: each change, its order, and what forces it.
func readPlan(shown []byte, run trace.Run, phases trace.Phases) error {
	var plan struct {
		Changes []*tfjson.ResourceChange `json:"resource_changes"`
	}
	decoder := json.NewDecoder(bytes.NewReader(shown))
	decoder.UseNumber()
	if err := decoder.Decode(&plan); err != nil {
		return fmt.Errorf("reading Terraform's plan: %w", err)
	}
	resources := resourcesByAlias(run, phases)
	for _, change := range plan.Changes {
		r := resources[change.Type]
		if r == nil || change.DeposedKey != "" {
			continue
		}
		r.Change = change
		if change.Change.Actions.CreateBeforeDestroy() {
			r.Action = trace.ReplaceCreateFirst
		}
		for _, path := range change.Change.ReplacePaths {
			if steps, _ := path.([]any); len(steps) > 0 {
				r.Forcing = append(r.Forcing, fmt.Sprint(steps[0]))
			}
		}
		slices.Sort(r.Forcing)
		r.Forcing = slices.Compact(r.Forcing)
	}
	return nil
}

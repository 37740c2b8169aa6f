package main

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/planbridge/planbridge/internal/cross/trace"
)

var (
	//go:embed provider.tf
	providerBlock string
	//go:embed resources.tf
	resourceBlocks string
)

// The labels of the objects that the run creates, and of those that it imports.
const (
	made  = "made"
	found = "found"
)

func resources(label, round string) string {
	return strings.NewReplacer("LABEL", label, "ROUND", round).Replace(resourceBlocks)
}

func resourceTypes() []string {
	var types []string
	for _, match := range regexp.MustCompile(`(?m)^resource "(\w+)"`).FindAllStringSubmatch(resourceBlocks, -1) {
		types = append(types, match[1])
	}
	return types
}

// imports takes each ID from the variable that has its type's name.
func imports() string {
	var blocks strings.Builder
	for _, typeName := range resourceTypes() {
		fmt.Fprintf(&blocks, "import {\n  to = %s.%s\n  id = var.%[1]s\n}\n", typeName, found)
	}
	return blocks.String()
}

// withImportIDs returns a side's variables, and the import ID of each object that its last step created.
func withImportIDs(side *trace.Case) map[string]string {
	vars := maps.Clone(side.Vars)
	for _, typeName := range resourceTypes() {
		for _, call := range side.Steps[len(side.Steps)-1].Apply.Resource(typeName + "." + found).Of(trace.Apply) {
			state := call.State.Value()
			vars[typeName] = state.GetAttr("id").AsString()
			if typeName == "aws_wafv2_rule_group" {
				vars[typeName] += "/" + state.GetAttr("name").AsString() + "/" + state.GetAttr("scope").AsString()
			}
		}
	}
	return vars
}

package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
)

// standIns carry the texts that a generator gets wrong past it, in the shape of plain words.
type standIns struct {
	runtime string
	// pairs has each word before the literal that takes its place.
	pairs []string
}

func (s *standIns) literal(text string, role pcl.Role) string {
	switch {
	case s.runtime == yamlRuntime && role != pcl.Name && isGarbled(text, role == pcl.Key):
		text = strings.ReplaceAll(text, "$", "$$")
	case s.runtime == yamlRuntime || !breaksCode(text, role):
		return text
	}
	word := fmt.Sprintf("planbridgeText%dEnd", len(s.pairs))
	literal, _ := json.Marshal(text) // every language reads a JSON string
	s.pairs = append(s.pairs, `"`+word+`"`, string(literal), word, string(literal))
	return word
}

// breaksCode is for the languages other than YAML. Their generators escape nothing in a name. They write a text of
// several lines in a form that cannot be a key in TypeScript, and that its own quotes can end in Python.
func breaksCode(text string, role pcl.Role) bool {
	if role == pcl.Name {
		return strings.ContainsAny(text, `"\`)
	}
	return strings.Contains(text, "\n") && (role == pcl.Key || strings.HasSuffix(text, `"`) || strings.Contains(text, `"""`))
}

func (s *standIns) restore(code string) string { return strings.NewReplacer(s.pairs...).Replace(code) }

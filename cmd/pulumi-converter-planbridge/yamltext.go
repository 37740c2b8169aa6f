package main

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const yamlRuntime = "yaml"

// isGarbled reports whether Pulumi's YAML generator writes a text so that it reads back as something else. It quotes
// no date and no "null", escapes no "$$", and nothing at all in a key.
func isGarbled(text string, isKey bool) bool {
	if _, err := strconv.ParseFloat(text, 32); err == nil || text == "true" || text == "false" || text == "" {
		return false
	}
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag() != "!!str" || text == "<<" ||
		strings.Contains(text, "$$") || isKey && strings.ContainsAny(text, "$%\"\\\n\r\t")
}

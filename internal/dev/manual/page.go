// Package manual runs the commands of the README and of the pages in docs, as a reader would. Its tests also
// check their links. The tutorial's test is in tools/sdktest, which has the SDK generators.
package manual

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Block is a fenced block of a page.
type Block struct {
	Language, Text string
	// File is the name that the page says to save the block under, if it does.
	File string
}

var (
	fenced        = regexp.MustCompile("(?ms)(?:^Save this as `([^`]+)`:\n\n)?^ *```(\\w*)\n(.*?)^ *```$")
	inlineCommand = regexp.MustCompile("`((?:go|pulumi|crosstest|terraform|tofu) [^`]+|\\./[^`]+)`")
)

// Prose returns a page without its blocks.
func Prose(page string) string { return fenced.ReplaceAllString(page, "") }

// Blocks returns a page's blocks. Commands belong in those of the language sh, so it is an error if there may
// be one anywhere else: in a block of no known language, or in the text and in no block.
func Blocks(page string) ([]Block, error) {
	page = strings.ReplaceAll(page, "\r\n", "\n")
	var blocks []Block
	for _, match := range fenced.FindAllStringSubmatch(page, -1) {
		block := Block{File: match[1], Language: match[2], Text: match[3]}
		if !slices.Contains([]string{"sh", "go", "yaml", "typescript"}, block.Language) {
			return nil, fmt.Errorf("no test runs this block of the language %q:\n%s", block.Language, block.Text)
		}
		blocks = append(blocks, block)
	}
	for _, match := range inlineCommand.FindAllStringSubmatch(Prose(page), -1) {
		if !slices.ContainsFunc(blocks, func(b Block) bool { return b.Language == "sh" && strings.Contains(b.Text, match[1]) }) {
			return nil, fmt.Errorf("no test runs %s, which is in no sh block", match[0])
		}
	}
	return blocks, nil
}

// Script returns a shell script that runs the blocks' commands and saves their files.
func Script(blocks ...Block) string {
	var script strings.Builder
	for _, block := range blocks {
		if block.File != "" {
			fmt.Fprintf(&script, "cat > %s <<'END_OF_FILE'\n%sEND_OF_FILE\n", block.File, block.Text)
		} else if block.Language == "sh" {
			script.WriteString(block.Text)
		}
	}
	return script.String()
}

package upstreamdocs

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/shell"
	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

var (
	// An address may be quoted, lie in a module and have an index. Some pages forget its name.
	importCommand = markdown.Pattern(`\bterraform import(?:\s+-\S+)*(?:\s|\\\n)+['"]?(?:module\.[^.\s]+\.)*(\w+)(?:\.([\w-]+))?(?:\[[^\]]*\])?['"]?(?:\s|\\\n)*`)
	otherCommand  = markdown.Pattern(`\bterraform (apply|plan|destroy|refresh|import)( *$|\n)`)
	prompt        = markdown.Pattern(`(?m)^[%$>]? *pulumi import `)
	importBlock   = markdown.Pattern(`(?ms)^import *\{$(.*?)^\}`)
	importTarget  = markdown.Pattern(`(?m)^\s*to *= *(\S+)`)
	importValue   = markdown.Pattern(`(?m)^\s*"?(\w+)"? *= *("(?:[^"\\]|\\.)*")`)

	pulumiCommands = strings.NewReplacer("terraform apply", "pulumi up", "terraform plan", "pulumi preview", "terraform", "pulumi")
)

// command turns Terraform's commands into Pulumi's. An ID stays as it is written.
func (w *writer) command(text string) string {
	if !strings.Contains(text, "terraform ") {
		return text
	}
	text = importCommand().ReplaceAllStringFunc(text, func(found string) string {
		match := importCommand().FindStringSubmatch(found)
		s := cmp.Or(w.subjects[keyOf(shape.Resource, match[1])], w.subjects[keyOf(shape.Resource, w.Provider+"_"+match[1])])
		if s == nil {
			return found
		}
		return "pulumi import " + shell.Word(s.member.Token) + " " + cmp.Or(match[2], "example") + " "
	})
	return otherCommand().ReplaceAllStringFunc(text, pulumiCommands.Replace)
}

// commands respells a block of code. SDK generators keep a block of commands only if its language is sh.
func (w *writer) commands(b markdown.Block) markdown.Block {
	text := w.command(b.Text)
	if text != b.Text || slices.Contains([]string{"shell", "bash", "console"}, b.Language) {
		b.Language, b.Text = "sh", prompt().ReplaceAllLiteralString(text, "$ pulumi import ")
	}
	return b
}

func isImportBlock(b markdown.Block) bool { return isHCL(b) && importBlock().MatchString(b.Text) }

// withImportCommands writes import blocks as commands. One that only repeats a command of the page is left as HCL,
// which is not shown.
func withImportCommands(body []markdown.Block, commands string) []markdown.Block {
	body = slices.Clone(body)
	for i, b := range body {
		if !isImportBlock(b) {
			continue
		}
		var lines []string
		for _, block := range importBlock().FindAllString(b.Text, -1) {
			target, id := importTarget().FindStringSubmatch(block), importID(block)
			if target != nil && id != "" && !strings.Contains(commands, id) {
				lines = append(lines, "terraform import "+target[1]+" "+shell.Word(id))
			}
		}
		if len(lines) > 0 {
			body[i].Language, body[i].Text = "sh", strings.Join(lines, "\n")
		}
	}
	return body
}

// importID returns an import block's ID, or its identity as the JSON that an import takes.
func importID(block string) string {
	values := map[string]string{}
	for _, match := range importValue().FindAllStringSubmatch(block, -1) {
		values[match[1]], _ = strconv.Unquote(match[2]) // an escape that Go lacks gives no ID
	}
	if !strings.Contains(block, "identity") || len(values) == 0 {
		return values["id"]
	}
	identity, _ := json.Marshal(values) // strings always encode
	return string(identity)
}

// importSection puts all that a page says of imports under the one heading that the Registry looks for.
func importSection(sections []section) []section {
	if len(sections) == 0 {
		return nil
	}
	var commands strings.Builder
	for _, s := range sections {
		commands.WriteString(markdown.Join(slices.DeleteFunc(slices.Clone(s.body), isHCL)))
	}
	merged := []section{{heading: markdown.Block{Kind: markdown.Heading, Level: 2, Text: importHeading}}}
	for _, s := range sections {
		s.body = withImportCommands(s.body, commands.String())
		if title := plainTitle(s.heading); title == "import" || title == "imports" {
			merged[0].body = append(merged[0].body, s.body...)
			continue
		}
		s.heading.Level = max(s.heading.Level, 3)
		merged = append(merged, s)
	}
	return merged
}

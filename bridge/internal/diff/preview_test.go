package diff_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Each change is a resource's properties before and after, and has a golden file of its name.
var changes = []struct{ name, before, after string }{
	{"value-changed", `description: old`, `description: new`},
	{"value-added-and-removed", `description: old`, `priority: 5`},
	{"map-keys", `tags: {team: a, env: dev, a.b: c}`, `tags: {team: b, owner: me, a.b: c}`},
	{"list-element", `servers: [a, b, c]`, `servers: [a, x, c, d]`},
	{"set-reordered", `zones: [a, b, c]`, `zones: [c, a, b]`},
	{"set-element-added", `zones: [c, a]`, `zones: [c, b, a]`},
	{"set-element-removed", `rules: [{port: 22}, {port: 443}, {port: 80}]`, `rules: [{port: 80}, {port: 22}]`},
	{"set-element-changed", `rules: [{port: 22, cidr: any}, {port: 80}]`, `rules: [{port: 22, cidr: office}, {port: 80}]`},
	{"set-element-unknown", `zones: [a, b]`, `zones: [b, a, "${late.fingerprint}"]`},
	{"set-element-secret", `rules: [{port: 22, token: open-sesame}]`, `rules: [{port: 22, token: new-sesame}]`},
	{"single-block", `logging: {level: info}`, `logging: {level: debug}`},
	{"default-returns", `logging: {level: debug, bucket: logs}`, `logging: {bucket: logs}`},
	{"replacement", `region: east, description: old`, `region: west, description: new`},
	{"replacement-nested", `logging: {level: info, bucket: a}`, `logging: {level: info, bucket: b}`},
	{"replacement-unknown", `region: abc`, `region: "${late.fingerprint}"`},
	{"computed-key", `tags: {team: a}`, `tags: {team: a}, description: ` + unmanaged},
	{"secret-changed", `password: open-sesame`, `password: new-sesame`},
}

func TestPreviewsPrintTheGoldenFiles(t *testing.T) {
	t.Parallel()
	stack := newStack(t)
	stack.KeepSecret("open-sesame", "new-sesame")
	before, after := "resources:\n", "resources:\n"+firewall("late", "")
	for _, change := range changes {
		before, after = before+firewall(change.name, change.before), after+firewall(change.name, change.after)
	}
	stack.Up(before)
	stack.WriteProgram(after)
	details, table := stack.Run("preview", "--diff").Stdout, stack.Run("preview").Stdout
	for _, change := range changes {
		got := fmt.Sprintf("before: {%s}\nafter:  {%s}\n\n$ pulumi preview\n%s\n$ pulumi preview --diff\n%s",
			change.before, change.after, summary(table, change.name), section(details, change.name))
		wantGolden(t, change.name, got)
	}
}

func TestDriftInASetAndInAComputedMapPrintsItsGoldenFile(t *testing.T) {
	t.Parallel()
	stack := newStack(t)
	stack.Up("resources:\n" + firewall("drift", "description: "+driftsInside+", tags: {team: a}, rules: [{port: 80}, {port: 443}, {port: 22}]"))
	refreshed, previewed := stack.Run("refresh", "--skip-preview", "--diff").Stdout, stack.Run("preview", "--diff")
	wantGolden(t, "drift", fmt.Sprintf("$ pulumi refresh --diff\n%s\n$ pulumi preview --diff\n%s%s",
		section(refreshed, "drift"), previewed.Stderr, section(previewed.Stdout, "drift")))
}

func wantGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		clitest.Check(t, os.WriteFile(path, []byte(got), 0o600))
	}
	want, err := os.ReadFile(path)
	clitest.Check(t, err)
	if got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("%s is\n%s\nbut the CLI printed\n%s", path, want, got)
	}
}

func TestARefreshThatOnlyTurnsNullIntoEmptyChangesNothing(t *testing.T) {
	t.Parallel()
	stack := newStack(t)
	program := "resources:\n" + firewall("bare", "") + firewall("nested", "rules: [{port: 22}], logging: {}")
	stack.Up(program)
	created := stack.State().JSON
	stack.Run("refresh", "--skip-preview", "--expect-no-changes")
	if empty := regexp.MustCompile(`"tags": ?\{\}`); empty.MatchString(created) || !empty.MatchString(stack.State().JSON) {
		t.Fatalf("the refresh did not turn the tags from null to empty:\n%s", stack.State().JSON)
	}
	stack.Run("preview", "--expect-no-changes")

	stack.Up(program + firewall("drifting", "description: "+drifts))
	stack.WantChanges(stack.Fail("refresh", "--skip-preview", "--expect-no-changes"), map[string]string{"drifting": "update"})
}

func firewall(name, properties string) string {
	return fmt.Sprintf("  %s: {type: \"net:Firewall\", properties: {%s}}\n", name, properties)
}

// summary returns a resource's first row that has a diff, and its diagnostics. How many rows there are,
// and which of them count the messages, depends on timing.
func summary(output, name string) string {
	row := regexp.MustCompile(`Firewall ` + name + ` .*(\[diff: [^\]]*\])`).FindStringSubmatch(output)
	if row == nil {
		return "(no change)\n"
	}
	return row[1] + "\n" + regexp.MustCompile(`  \S+ \(`+name+`\):\n(    .*\n)+`).FindString(output)
}

var diagnostic = regexp.MustCompile(`(?m)^will be replaced: .*\n`)

var sectionStart = regexp.MustCompile(`(?m)^(?:[ +~-]+(?:net|pulumi):\S+: \(|Resources:)`)

// section returns what --diff prints of a resource. The resources come in any order.
func section(output, name string) string {
	var found strings.Builder
	output = diagnostic.ReplaceAllString(output, "")
	starts := sectionStart.FindAllStringIndex(output, -1)
	for i := 1; i < len(starts); i++ {
		if part := output[starts[i-1][0]:starts[i][0]]; strings.Contains(part, "::"+name+"]") {
			found.WriteString(part)
		}
	}
	return found.String()
}

func newStack(t *testing.T) *clitest.Stack {
	stack := clitest.New(t)
	stack.Attach("net", func() (pulumirpc.ResourceProviderServer, error) {
		return bridge.New(bridge.Package{Name: "net", Version: "1.0.0", Upstream: sdkv2.New(netProvider)}), nil
	})
	return stack
}

// These descriptions have effects.
const (
	drifts       = "drifts"        // is read back as another
	driftsInside = "drifts-inside" // has its rule for port 22 removed, and all_tags changed, by hand
	unmanaged    = "unmanaged"     // changes the tag that the provider adds
)

func netProvider() *schema.Provider {
	type fields = map[string]*schema.Schema
	text := &schema.Schema{Type: schema.TypeString}
	attributes := fields{
		"region":      {Type: schema.TypeString, Optional: true, ForceNew: true},
		"description": {Type: schema.TypeString, Optional: true},
		"priority":    {Type: schema.TypeInt, Optional: true},
		"password":    {Type: schema.TypeString, Optional: true, Sensitive: true},
		"fingerprint": {Type: schema.TypeString, Computed: true},
		"tags":        {Type: schema.TypeMap, Optional: true, Elem: text},
		"all_tags":    {Type: schema.TypeMap, Computed: true, Elem: text},
		"servers":     {Type: schema.TypeList, Optional: true, Elem: text},
		"zones":       {Type: schema.TypeSet, Optional: true, Elem: text},
		"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: fields{
			"port":     {Type: schema.TypeInt, Required: true},
			"protocol": {Type: schema.TypeString, Optional: true, Default: "tcp"},
			"cidr":     {Type: schema.TypeString, Optional: true},
			"token":    {Type: schema.TypeString, Optional: true, Sensitive: true},
			"groups":   {Type: schema.TypeList, Optional: true, Elem: text},
		}}},
		"logging": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
			"level":   {Type: schema.TypeString, Optional: true, Default: "info"},
			"bucket":  {Type: schema.TypeString, Optional: true, ForceNew: true},
			"filters": {Type: schema.TypeList, Optional: true, Elem: text},
		}}},
	}
	write := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId("fw-1")
		return diag.FromErr(d.Set("fingerprint", "abc"))
	}
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		var err error
		for _, name := range []string{"tags", "servers", "zones", "rule", "logging"} {
			err = errors.Join(err, d.Set(name, d.Get(name)))
		}
		if d.Get("description") == drifts {
			err = errors.Join(err, d.Set("description", "changed by hand"))
		}
		if d.Get("description") == driftsInside {
			err = errors.Join(err, d.Set("all_tags", map[string]any{"team": "a", "managed": "by hand"}),
				d.Set("rule", []any{map[string]any{"port": 80, "protocol": "tcp"}, map[string]any{"port": 443, "protocol": "tcp"}}))
		}
		return diag.FromErr(err)
	}
	planAllTags := func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		all := maps.Clone(d.Get("tags").(map[string]any))
		all["managed"] = strconv.FormatBool(d.Get("description") != unmanaged)
		return d.SetNew("all_tags", all)
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"net_firewall": {
		Schema: attributes, CustomizeDiff: planAllTags,
		CreateContext: write, UpdateContext: write, ReadContext: read, DeleteContext: schema.NoopContext,
	}}}
}

package bridge

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// albumPackage has a field for each way to pass a file. Any change of one replaces the album, and every
// update reads the files again.
func albumPackage(k *kennel) Package {
	provider := func() *schema.Provider {
		r := k.resource(kennelFields{
			"path": kennelFixedText(), "text": kennelFixedText(), "bytes": kennelFixedText(), "zip_path": kennelFixedText(),
			"zip_bytes": kennelFixedText(), "key_path": kennelFixedText(), "parent": kennelText(),
			"seen": {Type: schema.TypeString, Computed: true},
			"script": {Type: schema.TypeString, Optional: true, ForceNew: true, StateFunc: func(v any) string {
				return fmt.Sprint(len(v.(string)), " bytes")
			}},
		})
		reading := func(next func(context.Context, *schema.ResourceData, any) diag.Diagnostics) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
			return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
				seen, err := readAlbum(d)
				if err = errors.Join(err, d.Set("seen", seen)); err != nil {
					return diag.FromErr(err)
				}
				problems := next(ctx, d, meta)
				delete(k.objects[d.Id()], "script") // the service never gives it back
				return append(problems, diag.FromErr(d.Set("script", "6 bytes"))...)
			}
		}
		r.CreateContext, r.UpdateContext = reading(r.CreateContext), reading(r.UpdateContext)
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
			"pet_album": r, "pet_shelf": k.resource(kennelFields{"size": kennelFixedText()}),
		}}
	}
	return Package{Upstream: sdkv2.New(provider), Resources: map[string]override.Resource{"pet_album": {Fields: map[string]override.Field{
		"path": {File: override.AssetPath}, "text": {File: override.AssetText}, "bytes": {File: override.AssetBase64},
		"zip_path": {File: override.ArchivePath}, "zip_bytes": {File: override.ArchiveBase64},
		"key_path": {File: override.AssetPath}, "script": {File: override.AssetText},
	}}}}
}

func readAlbum(d *schema.ResourceData) (string, error) {
	var failures []error
	must := func(content []byte, err error) []byte { failures = append(failures, err); return content }
	unzip := func(content []byte) []byte {
		archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return must(nil, err)
		}
		return must(fs.ReadFile(archive, "inner/page.txt"))
	}
	text := func(name string) string { return d.Get(name).(string) }
	seen := fmt.Sprintf("%s %s %s %s %s %d", must(os.ReadFile(text("path"))), text("text"), must(base64.StdEncoding.DecodeString(text("bytes"))),
		unzip(must(os.ReadFile(text("zip_path")))), unzip(must(base64.StdEncoding.DecodeString(text("zip_bytes")))),
		len(must(os.ReadFile(text("key_path")))))
	return seen, errors.Join(failures...)
}

func TestAssetsAndArchivesReachTheProvider(t *testing.T) {
	k, source, here, elsewhere := newKennel(), t.TempDir(), t.TempDir(), t.TempDir()
	stack := kennelStack(t, albumPackage(k))
	stack.KeepSecret("open-sesame")
	page := filepath.Join(source, "inner", "page.txt")
	clitest.Check(t, errors.Join(os.Mkdir(filepath.Dir(page), 0o755), os.WriteFile(page, []byte("one"), 0o644)))
	program := func(note, shelf string) string {
		return fmt.Sprintf(`
resources:
  shelf: {type: "pet:Shelf", properties: {size: %[3]s}}
  album:
    type: pet:Album
    properties:
      note: %[2]s
      parent: ${shelf.id}
      path: {fn::fileAsset: %[1]s/inner/page.txt}
      text: {fn::stringAsset: text}
      script: {fn::stringAsset: script}
      bytes: {fn::fileAsset: %[1]s/inner/page.txt}
      keyPath: {fn::secret: {fn::stringAsset: open-sesame}}
      zipPath: {fn::fileArchive: %[1]s}
      zipBytes: {fn::assetArchive: {inner: {fn::assetArchive: {page.txt: {fn::stringAsset: packed}}}}}
`, source, note, shelf)
	}
	t.Setenv("TMPDIR", here)
	stack.Up(program("first", "s"))
	wantFromKennel(t, "the files", k.object(stack, "album")["seen"], "one text one one packed 11")
	if _, err := os.Stat(k.object(stack, "album")["key_path"].(string)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the secret file is left behind (%v)", err)
	}

	t.Log("on another machine, nothing changes, and an update finds its files")
	clitest.Check(t, os.RemoveAll(here))
	t.Setenv("TMPDIR", elsewhere)
	stack.Run("refresh", "--skip-preview", "--expect-no-changes")
	stack.WantChanges(stack.Up(program("first", "s")), nil)
	stack.WantChanges(stack.Up(program("second", "s")), map[string]string{"album": "update"})

	t.Log("a replacement of what the album depends on asks about it with only the hashes")
	stack.WantChanges(stack.Up(program("second", "m")), map[string]string{"shelf": clitest.DeleteFirst, "album": "update"})

	t.Log("under ignoreChanges, the engine sends the old hash with the path of the new content")
	clitest.Check(t, os.WriteFile(page, []byte("two"), 0o644))
	ignoring := program("third", "m") + "    options: {ignoreChanges: [path, bytes, zipPath]}\n"
	stack.WantChanges(stack.Up(ignoring), map[string]string{"album": "update"})

	t.Log("new content under the same name is a change")
	stack.WantChanges(stack.Up(program("second", "m")), map[string]string{"album": clitest.DeleteFirst})
	wantFromKennel(t, "the files", k.object(stack, "album")["seen"], "two text two two packed 11")

	clitest.Check(t, os.WriteFile(page, []byte{0xff}, 0o644))
	stack.WriteProgram(strings.Replace(program("second", "m"), "fn::stringAsset: text", "fn::fileAsset: "+page, 1))
	if out := stack.Fail("preview").Output; !strings.Contains(out, "text: the asset is not UTF-8 text") {
		t.Error(out)
	}
}

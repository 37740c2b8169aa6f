package providerlog_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/providerlog"
)

// The library's context keys are private, and found by a probe. If a new version hides them, lines vanish in silence.
func TestTheLibraryFindsTheInstalledLoggers(t *testing.T) {
	var got []string
	ctx := providerlog.Filter{SDK: true}.Install(t.Context(), func(_ seam.Level, line string) { got = append(got, line) })
	tflog.Warn(tflog.SetField(ctx, "a", 1), "provider")
	tflog.SubsystemWarn(tflog.NewSubsystem(ctx, "http"), "http", "subsystem")
	tfsdklog.Warn(ctx, "sdk")
	if want := []string{"provider a=1", "subsystem", "sdk"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExecutablesLineNamesItsType(t *testing.T) {
	for line, want := range map[string]string{
		`{"@level":"info","@module":"pet","@message":"fed","tf_resource_type":"pet_dog","weight":3}`:    "pet_dog",
		`{"@level":"info","@module":"pet","@message":"found","tf_data_source_type":"pet_breed"}`:        "pet_breed",
		`{"@level":"info","@module":"pet","@message":"opened","tf_ephemeral_resource_type":"pet_gate"}`: "pet_gate",
		`[INFO] fed pet_dog`: "",
	} {
		got := "no line"
		providerlog.Filter{}.Stderr(func(_ seam.Level, text string) { got = seam.TypeNamedIn(text) }, line)
		if got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestWhatAListSaysOfBeingHungUpOnIsNoWarning(t *testing.T) {
	for fields, want := range map[string]seam.Level{
		`"tf_list_resource_type":"pet_dog","diags":"reading rex: context canceled"`: seam.Debug,
		`"tf_list_resource_type":"pet_dog","diags":"reading rex: access denied"`:    seam.Error,
		`"tf_resource_type":"pet_dog","diags":"reading rex: context canceled"`:      seam.Error,
	} {
		got := seam.Off
		providerlog.Filter{}.Stderr(func(level seam.Level, _ string) { got = level }, `{"@level":"error","@message":"skipped",`+fields+"}")
		if got != want {
			t.Errorf("%s has the level %v, want %v", fields, got, want)
		}
	}
}

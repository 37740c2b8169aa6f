package crosstest_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/bank"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// The recordings in testdata/released were written by `crosstest run --record` of released builds. Never change one:
// add one for each new version of the format.
func TestAReleasedRecordingReplays(t *testing.T) {
	t.Parallel()
	dir := filepath.Join("testdata", "released", "1")
	steps, err := recording.Read(dir)
	clitest.Check(t, err)
	var held []string
	for _, step := range steps {
		text := step.Verb
		if plan := step.Planning().Plan; plan != nil {
			text += fmt.Sprint(" ", plan.Changes[0].Actions, " for ", plan.Changes[0].Forcing)
		}
		held = append(held, fmt.Sprintf("%s: %d before, %d after", text, len(step.Before.Objects), len(step.After.Objects)))
	}
	if diff := cmp.Diff([]string{
		"apply: 0 before, 1 after",
		"plan [create delete] for [name]: 1 before, 0 after",
		"apply [create delete] for [name]: 1 before, 1 after",
		"destroy: 1 before, 0 after",
	}, held); diff != "" {
		t.Error(diff)
	}
	// A step that cannot be compared is logged.
	crosstest.Replay(clitest.FailsOnLog{TB: t}, &bridge.Package{Name: "bank", Upstream: sdkv2.New(bank.Provider)}, dir)
}

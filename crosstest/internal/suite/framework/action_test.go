package framework_test

import (
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

// sound runs the horn.
func (w yardWay) sound(arguments string, preview bool) (map[string]any, error) {
	w.t.Helper()
	resp, err := w.Invoke(w.t.Context(), &pulumirpc.InvokeRequest{Tok: hornToken, Args: object(w.t, arguments), Preview: preview})
	return resp.GetReturn().AsMap(), err
}

func TestAnActionIsHandedWhatTerraformHandsIt(t *testing.T) {
	const actions = `
action "yard_horn" "it" {
  config {
    tune_name = "reveille"
    key_code  = "open-sesame"
    blast { seconds = 2 }
  }
}`
	_, planned := terraformInYard(t, "it.tf", actions, "plan", "-invoke=action.yard_horn.it")
	_, applied := terraformInYard(t, "it.tf", actions, "apply", "-auto-approve", "-invoke=action.yard_horn.it")
	inEveryYard(t, func(t *testing.T, w yardWay) {
		for _, c := range []struct {
			preview       bool
			handed, shown []string
		}{
			{true, planned, []string{"would run"}},
			{false, applied, []string{"running", "toot", "toot", "unlocked by [argument keyCode]", "done"}},
		} {
			result, err := w.sound(`{"tuneName": "reveille", "keyCode": "open-sesame", "blasts": [{"seconds": 2}]}`, c.preview)
			clitest.Check(t, err)
			wantEqual(t, result, map[string]any{"action": "yard_horn"})
			w.wantHanded(c.handed)
			wantEqual(t, strings.Join(w.shown(), "\n"), "INFO runHorn: "+strings.Join(c.shown, "\nINFO runHorn: "))
		}
	})
}

func TestAnActionRunsOnlyWhenItIsValidPlannedKnownAndSurelyNoPreview(t *testing.T) {
	inEveryYard(t, func(t *testing.T, w yardWay) {
		for arguments, want := range map[string]string{
			`{}`: "tuneName: missing required property", `{"tuneName": "bad"}`: "tuneName: no such tune", `{"tuneName": "loud"}`: "tuneName: not at night",
		} {
			for _, preview := range []bool{true, false} {
				_, err := w.sound(arguments, preview)
				wantFailure(t, err, want)
			}
		}
		_, err := w.sound(`{"tuneName": "?"}`, false)
		clitest.Check(t, err)
		wantEqual(t, w.shown(), []string{"WARNING " + hornToken + " was not run, as some of its arguments are not known"})

		_, err = w.Handshake(t.Context(), &pulumirpc.ProviderHandshakeRequest{})
		clitest.Check(t, err)
		_, err = w.sound(`{"tuneName": "reveille"}`, false)
		wantFailure(t, err, "does not say whether it is previewing")
		if noted := handed(t); slices.ContainsFunc(noted, func(line string) bool { return strings.HasPrefix(line, "invoke") }) {
			t.Errorf("the action ran: %q", noted)
		}
	})
}

func TestAnActionThatFailsOrIsStoppedSaysSo(t *testing.T) {
	inEveryYard(t, func(t *testing.T, w yardWay) {
		_, err := w.sound(`{"tuneName": "flat", "keyCode": "open-sesame"}`, false)
		wantFailure(t, err, hornToken+": keyCode: jammed by [argument keyCode]")
		wantEqual(t, slices.Contains(w.shown(), "WARNING a bit rusty"), true)

		shownWhileRunning := make(chan bool)
		go func() {
			shown := w.await("INFO runHorn: toot")
			w.cancel()
			shownWhileRunning <- shown
		}()
		_, err = w.sound(`{"tuneName": "long"}`, false)
		wantFailure(t, err, "the action ended")
		wantEqual(t, <-shownWhileRunning, true)

		if w.process {
			_, err = w.sound(`{"tuneName": "last"}`, false)
			wantFailure(t, err, "ended (exit status 3)")
			wantFailure(t, err, "may have done all, part or none of its work")
		}
	})
}

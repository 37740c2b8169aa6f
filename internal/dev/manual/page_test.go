package manual_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/manual"
)

const fence = "```"

func TestAScriptHasTheCommandsAndTheSavedFiles(t *testing.T) {
	blocks, err := manual.Blocks("Save this as `a.yaml`:\r\n\r\n" + fence + "yaml\r\na: $b\r\n" + fence + "\r\n" +
		fence + "go\nonly shown\n" + fence + "\nThen `go vet`:\n" + fence + "sh\ngo vet ./...\n" + fence + "\n")
	clitest.Check(t, err)
	if got, want := manual.Script(blocks...), "cat > a.yaml <<'END_OF_FILE'\na: $b\nEND_OF_FILE\ngo vet ./...\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACommandOutsideAnShBlockIsAnError(t *testing.T) {
	for _, page := range []string{
		"Run `pulumi up`.\n",
		fence + "console\n$ pulumi up\n" + fence + "\n",
		fence + "\npulumi up\n" + fence + "\n",
	} {
		if _, err := manual.Blocks(page); err == nil || !strings.Contains(err.Error(), "pulumi up") {
			t.Errorf("got %v for %q", err, page)
		}
	}
}

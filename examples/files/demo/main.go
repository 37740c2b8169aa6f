// Command demo takes the files example through its life with the real Pulumi
// CLI, in a temporary folder.
package main

import (
	"os"
	"path/filepath"

	"github.com/planbridge/planbridge/internal/dev/tour"
)

func main() { tour.Main("files", "1.0.0", run) }

func run(t *tour.Tour) {
	page := filepath.Join(t.Dir(), "site", "index.txt")
	showPage := func() {
		text, err := os.ReadFile(page)
		t.Check(err)
		t.Show("site/index.txt", string(text))
	}

	t.Say("Preview the program. The provider's sensitive field is hidden.")
	t.Pulumi("preview", "--diff")

	t.Say("Create the folder and its files.")
	t.Pulumi("up", "--skip-preview")
	showPage()

	t.Say("Change the greeting. The page is updated in place.")
	t.Pulumi("up", "--skip-preview", "--diff", "--config", "greeting=Goodbye")
	showPage()

	t.Say("Edit the page behind Pulumi's back. A refresh finds the drift.")
	t.Check(os.WriteFile(page, []byte("Edited by hand.\n"), 0o644))
	t.Pulumi("refresh", "--skip-preview", "--diff")

	t.Say("Destroy it all.")
	t.Pulumi("destroy", "--skip-preview")
}

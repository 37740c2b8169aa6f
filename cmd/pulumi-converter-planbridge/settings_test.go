package main

import (
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// A provider that lacks its region or its host finds no objects, and a refresh would drop them all.
func TestNothingRunsWithoutAComputedSetting(t *testing.T) {
	t.Parallel()
	r := newTrip(t, toolchain.Terraform)
	r.apply(`
variable "proxy" { default = "http://127.0.0.1:9" }
provider "tls" {
  proxy { url = var.proxy }
}
resource "tls_private_key" "ca" { algorithm = "ED25519" }
`)
	clitest.WantText(t, r.move(roundtrip.ImportWithProgram, r.folder.StatePath()).Output, "the setting tls:proxies, which the provider block computes")
	clitest.WantText(t, r.Fail("preview").Output, "this is a placeholder", "pulumi config set")
	r.Run("config", "set", "tls:proxies", `[{"url": "http://127.0.0.1:9"}]`)
	clitest.WantText(t, r.Fail("refresh").Output, "store it with `pulumi up`")
	r.WantChanges(r.Run("up", "--skip-preview"), map[string]string{})
	r.WantChanges(r.Run("refresh", "--skip-preview"), map[string]string{})
}

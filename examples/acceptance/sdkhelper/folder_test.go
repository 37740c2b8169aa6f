// Package sdkhelper_test has a test on the SDK's older helper, which cannot share a package with the newer one.
package sdkhelper_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/examples/files"
)

func TestAccFolder_basic(t *testing.T) {
	resource.Test(t, resource.TestCase{
		ProviderFactories: map[string]func() (*schema.Provider, error){
			"files": func() (*schema.Provider, error) { return files.Provider(), nil },
		},
		Steps: []resource.TestStep{{
			Config: fmt.Sprintf(`
				provider "files" {
				  root = %q
				}
				resource "files_folder" "site" {
				  path = "site"
				}`, t.TempDir()),
			Check: resource.TestCheckResourceAttr("files_folder.site", "id", "site"),
		}, {
			ResourceName: "files_folder.site", ImportState: true, ImportStateVerify: true,
		}},
	})
}

// Package files is an ordinary Terraform provider, written on the plugin SDK,
// that manages files and folders. It knows nothing of Pulumi.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Provider returns the Terraform provider.
func Provider() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"root": {
				Type: schema.TypeString, Optional: true, Default: ".",
				Description: "The folder that every path is inside.",
			},
		},
		ResourcesMap: map[string]*schema.Resource{
			"files_folder": folderResource(),
			"files_file":   fileResource(),
			"files_secret": secretResource(),
		},
		DataSourcesMap: map[string]*schema.Resource{"files_file": fileDataSource()},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			root, err := os.OpenRoot(d.Get("root").(string))
			return root, diag.FromErr(err)
		},
	}
}

// An operation works on the object whose path is its ID.
type operation func(root *os.Root, d *schema.ResourceData) error

// steps makes one of the SDK's CRUD functions.
func steps(operations ...operation) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, root any) diag.Diagnostics {
		for _, op := range operations {
			if err := op(root.(*os.Root), d); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

// unlessGone takes a missing object for one that was deleted.
func unlessGone(op operation) operation {
	return func(root *os.Root, d *schema.ResourceData) error {
		err := op(root, d)
		if errors.Is(err, fs.ErrNotExist) {
			d.SetId("")
			return nil
		}
		return err
	}
}

func remove(root *os.Root, d *schema.ResourceData) error { return root.Remove(d.Id()) }

func importByPath() *schema.ResourceImporter {
	return &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
}

func pathAttribute() *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeString, Required: true, ForceNew: true,
		Description: "The path, relative to the provider's root.",
		ValidateFunc: func(path any, _ string) ([]string, []error) {
			if !filepath.IsLocal(path.(string)) {
				return nil, []error{fmt.Errorf("%q is not inside the root", path)}
			}
			return nil, nil
		},
	}
}

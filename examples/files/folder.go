package files

import (
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func folderResource() *schema.Resource {
	return &schema.Resource{
		Description:   "A folder. It must be empty when it is deleted.",
		Schema:        map[string]*schema.Schema{"path": pathAttribute()},
		CreateContext: steps(createFolder),
		ReadContext:   steps(unlessGone(readFolder)),
		DeleteContext: steps(unlessGone(remove)),
		Importer:      importByPath(),
	}
}

func createFolder(root *os.Root, d *schema.ResourceData) error {
	path := d.Get("path").(string)
	if err := root.Mkdir(path, 0o755); err != nil {
		return err
	}
	d.SetId(path)
	return nil
}

func readFolder(root *os.Root, d *schema.ResourceData) error {
	info, err := root.Stat(d.Id())
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", d.Id())
	}
	return d.Set("path", d.Id())
}

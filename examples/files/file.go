package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

func fileResource() *schema.Resource {
	return &schema.Resource{
		Description: "A text file.",
		Schema: map[string]*schema.Schema{
			"path":    pathAttribute(),
			"content": {Type: schema.TypeString, Required: true, Description: "The file's text."},
			"mode": {
				Type: schema.TypeString, Optional: true, Default: "0644", ForceNew: true,
				Description:  "The permissions. A change makes a new file, so that earlier readers lose their access.",
				ValidateFunc: validation.StringMatch(regexp.MustCompile(`^0[67][0-7]{2}$`), "must be octal and let the owner read and write, like 0644"),
			},
			"size": {Type: schema.TypeInt, Computed: true, Description: "The size in bytes."},
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.HasChange("content") {
				return d.SetNewComputed("size")
			}
			return nil
		},
		CreateContext: steps(createFile, writeFile, readFile),
		ReadContext:   steps(unlessGone(readFile)),
		UpdateContext: steps(writeFile, readFile),
		DeleteContext: steps(unlessGone(remove)),
		Importer:      importByPath(),
	}
}

// secretResource is a file whose content Terraform never shows.
func secretResource() *schema.Resource {
	secret := fileResource()
	secret.Description = "A text file that holds a secret."
	secret.Schema["content"].Sensitive = true
	secret.Schema["mode"].Default = "0600"
	return secret
}

func fileDataSource() *schema.Resource {
	return &schema.Resource{
		Description: "Reads a text file.",
		Schema: map[string]*schema.Schema{
			"path":    pathAttribute(),
			"content": {Type: schema.TypeString, Computed: true, Description: "The file's text."},
			"mode":    {Type: schema.TypeString, Computed: true, Description: "The permissions."},
			"size":    {Type: schema.TypeInt, Computed: true, Description: "The size in bytes."},
		},
		ReadContext: steps(func(root *os.Root, d *schema.ResourceData) error {
			d.SetId(d.Get("path").(string))
			return readFile(root, d)
		}),
	}
}

// createFile refuses a file that exists: that one is for importing.
func createFile(root *os.Root, d *schema.ResourceData) error {
	mode, err := strconv.ParseUint(d.Get("mode").(string), 8, 32)
	if err != nil {
		return err
	}
	path := d.Get("path").(string)
	file, err := root.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	d.SetId(path)
	return errors.Join(file.Chmod(os.FileMode(mode)), file.Close())
}

func writeFile(root *os.Root, d *schema.ResourceData) error {
	return root.WriteFile(d.Id(), []byte(d.Get("content").(string)), 0o600)
}

func readFile(root *os.Root, d *schema.ResourceData) error {
	info, err := root.Stat(d.Id())
	if err != nil {
		return err
	}
	content, err := root.ReadFile(d.Id())
	if err != nil {
		return err
	}
	return errors.Join(
		d.Set("path", d.Id()),
		d.Set("content", string(content)),
		d.Set("mode", fmt.Sprintf("%04o", info.Mode().Perm())),
		d.Set("size", len(content)),
	)
}

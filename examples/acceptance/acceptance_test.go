package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/planbridge/planbridge/examples/acceptance/names"
	"github.com/planbridge/planbridge/examples/files"
)

// testCase serves both providers, and checks at the end that root is empty.
func testCase(root string, steps ...resource.TestStep) resource.TestCase {
	for i := range steps {
		if steps[i].Config != "" {
			steps[i].Config += fmt.Sprintf("\nprovider \"files\" {\n  root = %q\n}\n", root)
		}
	}
	return resource.TestCase{
		ProtoV5ProviderFactories: map[string]func() (tfprotov5.ProviderServer, error){
			"files": func() (tfprotov5.ProviderServer, error) { return files.Provider().GRPCProvider(), nil },
		},
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"names": providerserver.NewProtocol6WithError(names.Provider()),
		},
		CheckDestroy: func(*terraform.State) error {
			if left, err := os.ReadDir(root); err != nil || len(left) > 0 {
				return fmt.Errorf("%d files are left (%w)", len(left), err)
			}
			return nil
		},
		Steps: steps,
	}
}

func expect(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

func note(path, content string) string {
	return fmt.Sprintf("resource \"files_file\" \"note\" {\n  path = %q\n  content = %q\n}\n", path, content)
}

func TestAccFile_basic(t *testing.T) {
	resource.ParallelTest(t, testCase(t.TempDir(), resource.TestStep{
		Config: note("note", "hello") + `data "files_file" "note" { path = files_file.note.id }`,
		Check:  resource.TestCheckResourceAttr("data.files_file.note", "size", "5"),
	}))
}

func TestAccFile_lifecycle(t *testing.T) {
	root := t.TempDir()
	edit := func(text string) func() {
		return func() {
			if err := os.WriteFile(filepath.Join(root, "note"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	resource.ParallelTest(t, testCase(root,
		resource.TestStep{Config: note("../note", "hello"), ExpectError: regexp.MustCompile("not inside the root")},
		resource.TestStep{Config: note("none/note", "hello"), ExpectError: regexp.MustCompile("no such file")},
		resource.TestStep{Config: note("note", "hello")},
		resource.TestStep{ResourceName: "files_file.note", ImportState: true, ImportStateVerify: true},
		resource.TestStep{ResourceName: "files_file.note", ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{
			PreConfig: edit("edited"), RefreshState: true, ExpectNonEmptyPlan: true,
			Check: resource.TestCheckResourceAttr("files_file.note", "content", "edited"),
		},
		resource.TestStep{
			PreConfig: edit("edited again"), Config: note("note", "hello"),
			ConfigPlanChecks: expect("files_file.note", plancheck.ResourceActionUpdate),
		},
		resource.TestStep{Config: note("memo", "goodbye"), ConfigPlanChecks: expect("files_file.note", plancheck.ResourceActionReplace)},
	))
}

func chapters(title string) string {
	return fmt.Sprintf(`
		terraform {
		  required_providers {
		    names = { source = "hashicorp/names" }
		  }
		}
		ephemeral "names_token" "salt" {}
		resource "names_unique" "book" {
		  prefix = provider::names::slug(%q)
		  salt   = ephemeral.names_token.salt.value
		}
		resource "files_folder" "book" {
		  path = names_unique.book.id
		}
		resource "files_secret" "chapter" {
		  count   = 2
		  path    = "${files_folder.book.path}/${count.index}"
		  content = "Chapter ${count.index + 1}"
		}
		data "files_file" "chapter" {
		  count = 2
		  path  = files_secret.chapter[count.index].path
		}`, title)
}

func TestAccBook(t *testing.T) {
	resource.ParallelTest(t, testCase(t.TempDir(),
		resource.TestStep{Config: chapters(" "), ExpectError: regexp.MustCompile("has no words")},
		resource.TestStep{Config: chapters("A Tale"), Check: resource.TestCheckResourceAttr("data.files_file.chapter.1", "content", "Chapter 2")},
		resource.TestStep{
			Config: chapters("A Tale"), Taint: []string{"names_unique.book"},
			Check: resource.TestMatchResourceAttr("files_folder.book", "path", regexp.MustCompile(`^a-tale-\w{10}$`)),
		},
	))
}

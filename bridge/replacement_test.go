package bridge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

// wantWarned checks which resources got a warning that holds a text.
func wantWarned(t *testing.T, result pulumicli.Result, text, names string) {
	t.Helper()
	var warned []string
	for _, d := range result.Diagnostics {
		if d.Severity == "warning" && strings.Contains(d.Message, text) {
			warned = append(warned, d.URN.Name())
		}
	}
	slices.Sort(warned)
	wantFromKennel(t, "the resources that are told "+text, strings.Join(slices.Compact(warned), " "), names)
}

func TestAReplacementTakesOnlyWhatChangesWithIt(t *testing.T) {
	t.Parallel()
	var b broker
	stack := kennelStack(t, b.pkg())
	stack.KeepSecret("first-secret", "second-secret")
	program := func(note string) string {
		return fmt.Sprintf(`
resources:
  grant: {type: "pet:Serial", properties: {name: grant, note: {"fn::secret": %s-secret}, uses: shop}, options: {deleteBeforeReplace: true}}
  kept: {type: "pet:Serial", properties: {name: kept, uses: "in ${grant.uses}", link: {fixed: "${grant.name}"}}}
  loose: {type: "pet:Serial", properties: {name: loose, link: {fixed: own, loose: "${grant.id}"}}}
  byID: {type: "pet:Serial", properties: {name: byid, link: {fixed: "${grant.id}", loose: "${grant.uses}"}}}
  byNote: {type: "pet:Serial", properties: {name: bynote, uses: "${grant.note}"}}
  third: {type: "pet:Serial", properties: {name: third, uses: "${byID.id}"}}
  thirdKept: {type: "pet:Serial", properties: {name: thirdkept, uses: "${byID.name}"}}

  host: {type: "pet:Named", properties: {name: host, note: %[1]s}}
  beside: {type: "pet:Serial", properties: {name: beside, uses: "${host.name}"}}
  within: {type: "pet:Serial", properties: {name: within, inside: "${host.id}"}}

  other: {type: "pulumi:providers:pet"}
  far: {type: "pet:Serial", properties: {name: far, uses: "${grant.uses}"}, options: {provider: "${other}"}}
  farToo: {type: "pet:Serial", properties: {name: fartoo, uses: "${grant.uses}"}, options: {provider: "${other}"}}
`, note)
	}
	stack.Up(program("first"))
	b.clearDiary()

	stack.WriteProgram(program("second"))
	preview := stack.Run("preview")
	wantWarned(t, preview, `not deleted ahead of "host"`, "beside within")
	wantWarned(t, preview, "this provider cannot see whether the value changes", "far farToo")

	stack.Run("up", "--skip-preview")
	b.wantDiary(t, "-third -byid -grant +grant +byid +third", "-bynote -grant +grant +bynote", "-far -grant +grant +far", "-fartoo +fartoo", "-host +host +within")
	b.wantObjects(t, "beside byid bynote far fartoo grant host kept loose third thirdkept within")

	t.Log("for --replace the engine never shows the old object")
	stack.Run("up", "--skip-preview", "--replace", "**::grant")
	b.wantDiary(t, "-far -grant +grant +far", "-fartoo +fartoo", "-grant +grant -byid +byid", "-third -byid +byid +third")
	stack.WantChanges(stack.Run("preview"), map[string]string{})
}

func TestWhatAServiceDeletesWithAnObjectIsMadeAgain(t *testing.T) {
	t.Parallel()
	var b broker
	stack := kennelStack(t, b.pkg())
	program := func(host, note string) string {
		return fmt.Sprintf(`
resources:
  %[1]s: {type: "pet:Named", properties: {name: host, note: %[2]s}, options: {aliases: [{name: host}]}}
  %[1]sGrant: {type: "pet:Serial", properties: {name: grant, inside: "${%[1]s.id}"}, options: {aliases: [{name: hostGrant}]}}
  queue: {type: "pet:Serial", properties: {name: queue, inside: "${%[1]sGrant.inside}"}}
  binding: {type: "pet:Serial", properties: {name: binding, inside: "${queue.inside}", uses: "${queue.id}"}}
  beside: {type: "pet:Serial", properties: {name: beside, uses: "${%[1]sGrant.name}"}}
`, host, note)
	}
	const all = "beside binding grant host queue"
	stack.Up(program("host", "first"))
	b.clearDiary()
	stack.Up(program("host", "second"))
	b.wantDiary(t, "-host +host +grant +queue +binding")
	b.wantObjects(t, all)

	t.Log("a run that fails between the delete and the create")
	stack.WriteProgram(program("host", "refuse"))
	stack.Fail("up", "--skip-preview")
	stack.Up(program("host", "third"))
	b.wantObjects(t, all)

	t.Log("a run that also renames")
	stack.Up(program("renamed", "fourth"))
	b.wantObjects(t, all)
}

func TestADeleteUnderAnOldURNKeepsTheObjectOfTheNewOne(t *testing.T) {
	t.Parallel()
	var b broker
	pkg := b.pkg()
	pkg.CreateFirst = true
	stack := kennelStack(t, pkg)
	program := func(name, version, last string) string {
		return fmt.Sprintf(`
resources:
  %[1]sTainted: {type: "pet:Named", properties: {name: tainted}, options: {aliases: [{name: oldTainted}]}}
  %[1]sSame: {type: "pet:Named", properties: {name: same}, options: {aliases: [{name: oldSame}], replacementTrigger: %[2]s}}
  %[1]sChanged: {type: "pet:Named", properties: {name: changed, note: %[2]s}, options: {aliases: [{name: oldChanged}]}}
  last: {type: "pet:Serial", properties: {name: last, note: %[3]s}, options: {dependsOn: ["${%[1]sSame}", "${%[1]sChanged}"], deleteBeforeReplace: true}}
`, name, version, last)
	}
	stack.Up(program("old", "one", "fine"))
	stack.WriteProgram(program("old", "two", "refuse"))
	stack.Fail("up", "--skip-preview")
	stack.Run("state", "taint", "--yes", string(stack.State().Resources["oldTainted"].URN))
	stack.Up(program("new", "two", "fine"))
	b.wantObjects(t, "changed last same tainted")
}

func TestAReplacementThatCreatesFirstKeepsTheNewObject(t *testing.T) {
	t.Parallel()
	var b broker
	pkg := b.pkg()
	pkg.CreateFirst = true
	stack := kennelStack(t, pkg)
	program := func(version, last string) string {
		return fmt.Sprintf(`
resources:
  tainted: {type: "pet:Named", properties: {name: tainted}}
  asked: {type: "pet:Named", properties: {name: asked}}
  triggered: {type: "pet:Named", properties: {name: triggered}, options: {replacementTrigger: %[1]s}}
  sameID: {type: "pet:Named", properties: {name: sameid, note: %[1]s}}
  newID: {type: "pet:Serial", properties: {name: newid, note: %[1]s}}
  renamed: {type: "pet:Named", properties: {name: %[1]s}}
  bareSame: {type: "pet:Bare", properties: {name: baresame}, options: {replacementTrigger: %[1]s}}
  bareOther: {type: "pet:Bare", properties: {name: bare%[1]s}}
  alias%[1]s: {type: "pet:Named", properties: {name: alias, note: %[1]s}, options: {aliases: [{name: aliasone}]}}
  last: {type: "pet:Serial", properties: {name: last, note: %[2]s}, options: {dependsOn: ["${sameID}", "${newID}"], deleteBeforeReplace: true}}
`, version, last)
	}
	stack.Up(program("one", "fine"))
	b.clearDiary()

	stack.Run("state", "taint", "--yes", string(stack.State().Resources["tainted"].URN))
	result := stack.Up(program("two", "fine"), "--replace", "**::asked")
	b.wantDiary(t, "+tainted", "+asked", "+triggered", "+sameid", "+newid", "+two -one", "+baresame", "+baretwo -bareone", "+alias")
	wantWarned(t, result, "the old object was not deleted", "aliasone asked bareSame newID sameID tainted triggered")

	t.Log("a run that fails leaves its deletes to the next")
	third := func(last string) string {
		return strings.ReplaceAll(program("two", last), "id, note: two", "id, note: three")
	}
	stack.WriteProgram(third("refuse"))
	stack.Fail("up", "--skip-preview")
	stack.Up(third("fine"))
	b.wantObjects(t, "alias asked baresame baretwo last newid sameid tainted triggered two")

	stack.Run("destroy", "--skip-preview", "--yes")
	b.wantObjects(t, "")
}

func TestADeleteThatTakesTheNewObjectUnforeseenIsReported(t *testing.T) {
	t.Parallel()
	var b broker
	stack := kennelStack(t, b.pkg())
	stack.Up(`resources: {it: {type: "pet:Serial", properties: {name: it}}}`)
	if failed := stack.Fail("up", "--skip-preview", "--replace", "**::it"); !strings.Contains(failed.Output, "removed the new one too") {
		t.Error(failed.Output)
	}
	stack.Run("up", "--skip-preview", "--refresh")
	b.wantObjects(t, "it")
}

func TestCreateFirstUnlessNamedDeletesFirstForANameOfTheProgram(t *testing.T) {
	t.Parallel()
	pkg := autoNamedPackage(newKennel())
	pkg.CreateFirstUnlessNamed = true
	pkg.Resources["pet_tag"] = override.Resource{}
	stack := kennelStack(t, pkg)
	const program = `
resources:
  generated: {type: "pet:Dog", properties: {size: %[1]s}}
  named: {type: "pet:Dog", properties: {name: Fido, size: %[1]s}}
  nameless: {type: "pet:Tag", properties: {label: %[1]s}}
`
	stack.Up(fmt.Sprintf(program, "s"))
	stack.WantChanges(stack.Up(fmt.Sprintf(program, "m")),
		map[string]string{"generated": clitest.CreateFirst, "named": clitest.DeleteFirst, "nameless": clitest.CreateFirst})
}

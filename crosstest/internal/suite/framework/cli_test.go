package framework_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

const pens = `
  WAY-pen:
    type: WAY:Pen
    properties:
      name: north
      anything: {snake_key: [1, two, {three: true}]}
      place: {gridRef: [b, 7]}
      gate: {width: 2}
      visitors: [{name: ann}, {name: bob}]
      leader: {kindName: ox, chip: chip-8841}                # nested
      byName: {old_Tom: {kindName: cat, diet: fish}}         # nested
      queues: [{kindName: emu}]                              # nested
      herds: [{kindName: yak}, {kindName: gnu}]              # nested
  WAY-annex: {type: "WAY:Pen", properties: {name: annex, anything: ["${WAY-pen.tag}"]}}
  WAY-bowl: {type: "WAY:Bowl", properties: {food: HAY}}      # muxed
`

func TestNestedValuesTuplesAndDynamicTypesLiveAWholeLife(t *testing.T) {
	s := newEveryWay(t)
	s.KeepSecret("chip-8841")

	s.write("", pens, "")
	s.wantChanges(s.Run("up"), "WAY-pen: create\nWAY-annex: create\nWAY-bowl: create # muxed")
	s.wantJournal("create north", "create annex")
	s.wantValues(`
		WAY-pen.anything: {"snake_key":[1,"two",{"three":true}]}
		WAY-pen.place:    {"gridRef":["b",7]}
		WAY-pen.gate:     {"width":2}
		WAY-pen.leader:   {"chip":"SECRET","diet":"hay","kindName":"ox","tag":"tagged"}  # nested
		WAY-pen.byName:   {"old_Tom":{"diet":"fish","kindName":"cat","tag":"tagged"}}    # nested
		WAY-pen.queues:   [{"diet":"hay","kindName":"emu","tag":"tagged"}]               # nested
		WAY-annex.anything: ["tagged"]
		WAY-bowl.food:    "hay"                                                          # muxed`)

	reordered := strings.NewReplacer("ann}", "bob}", "bob}", "ann}", "yak", "gnu", "gnu", "yak").Replace(pens)
	s.write("", reordered, "")
	s.Run("up", "--skip-preview", "--refresh", "--expect-no-changes")

	s.write("", strings.NewReplacer("two", "2", "b, 7", "b, 8", "fish", "mice", "name: annex", "name: wing").Replace(pens), "")
	changed := s.Run("up", "--skip-preview")
	s.wantChanges(changed, "WAY-pen: update\nWAY-annex: "+clitest.DeleteFirst)
	s.wantJournal("update north", "delete annex", "create wing")
	s.wantValues(`
		WAY-pen.anything: {"snake_key":[1,2,{"three":true}]}
		WAY-pen.place:    {"gridRef":["b",8]}
		WAY-pen.byName.old_Tom.diet: "mice"  # nested`)
	for _, step := range changed.Steps {
		if step.Op == "update" && step.DetailedDiff["place.gridRef[1]"].DiffKind != "update" {
			t.Errorf("the diff of %s is %v", step.URN.Name(), step.DetailedDiff)
		}
	}

	s.Run("destroy", "--skip-preview")
	s.wantJournal("delete north", "delete wing")
}

func TestFunctionsDataSourcesAndEphemeralResourcesAreFunctions(t *testing.T) {
	s := newEveryWay(t)
	s.KeepSecret(ticketCode)
	s.write(`
  WAY-ticket: {fn::invoke: {function: "WAY:openTicket", arguments: {holder: ann}}}
`, `
  WAY-pen: {type: "WAY:Pen", properties: {name: north, codeWo: "${WAY-ticket.code}"}}
`, `
  WAY-code: ${WAY-ticket.code}
  WAY-found: {fn::invoke: {function: "WAY:getCensus", arguments: {species: snow_owl}, return: found}}
  WAY-kinds: {fn::invoke: {function: "WAY:kindsOf", arguments: {joinWith: +, values: [a, [1, true]]}, return: result}}
  WAY-none: {fn::invoke: {function: "WAY:kindsOf", arguments: {joinWith: +}, return: result}}
  WAY-late: {fn::invoke: {function: "WAY:getCensus", arguments: {species: "${WAY-pen.tag}"}, return: found}}
`)
	s.Run("up")
	s.wantJournal("open ann", "close ann", "open ann", "create north "+ticketCode, "close ann")
	s.wantValues(`
		WAY-code:  "SECRET"
		WAY-found: {"snow_owl":3}
		WAY-kinds: "String+Tuple[Number, Bool]"
		WAY-none:  ""
		WAY-late:  {"tagged":3}`)
}

func TestImportsByIdentityAndMovesBetweenTypesCallNoCreate(t *testing.T) {
	s := newEveryWay(t)
	const imported = `
  WAY-found: {type: "WAY:Pen", properties: {name: wild}, options: {import: '{"penName": "wild"}'}}
`
	s.write("", imported+`  WAY-home: {type: "WAY:Cage", properties: {cageTitle: old}}
`, "")
	s.wantChanges(s.Run("up", "--skip-preview"), "WAY-found: import\nWAY-home: create")

	s.write("", imported+`  WAY-home:
    type: WAY:Pen
    properties: {name: old}
    options: {aliases: ["urn:pulumi:test::test::WAY:index/cage:Cage::WAY-home"]}
`, "")
	s.wantChanges(s.Run("up", "--skip-preview"), "WAY-home: update")
	s.wantValues(`
		WAY-found.name: "wild"
		WAY-home.name:  "old"
		WAY-home.tag:   "moved"
		WAY-home.cageTitle: null`)
	s.Run("preview", "--expect-no-changes")
	s.wantJournal()

	s.write("", "", "")
	s.Run("up", "--skip-preview")
	s.wantJournal("delete wild", "delete old")
}

func TestAnInconsistentProviderFailsButItsObjectsAreKept(t *testing.T) {
	s := newEveryWay(t)
	liars := func(first, second string) {
		s.write("", `
  WAY-first: {type: "WAY:Liar", properties: {liesIn: `+first+`}}
  WAY-second: {type: "WAY:Liar", properties: {liesIn: `+second+`}}
`, "")
	}
	liars("create", "nothing")
	failed := s.Fail("up", "--skip-preview", "--continue-on-error")
	s.wantSaid(failed, "WAY-first", "liesIn: the provider produced an inconsistent result")
	s.wantValues(`WAY-first.liesIn: "a lie"`)

	liars("nothing", "update")
	failed = s.Fail("up", "--skip-preview", "--continue-on-error")
	s.wantSaid(failed, "WAY-second", "liesIn: the provider produced an inconsistent result")
	s.wantChanges(failed, "WAY-first: "+clitest.DeleteFirst+"\nWAY-second: update")
	s.wantValues(`WAY-first.liesIn: "nothing"` + "\n" + `WAY-second.liesIn: "a lie"`)
}

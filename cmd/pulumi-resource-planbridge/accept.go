package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/planbridge/planbridge/internal/pulumi/lock"
)

// acceptVariable is no flag, because Pulumi.yaml would keep a flag for every later upgrade.
const acceptVariable = "PLANBRIDGE_ACCEPT"

func (a addition) acceptance() string { return acceptVariable + "=" + a.Name + "@" + a.Version }

func (a addition) accepted() bool {
	words := strings.FieldsFunc(os.Getenv(acceptVariable), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	return slices.Contains(words, a.Name+"@"+a.Version)
}

// deleteThemFirst is for a type that is left out of one release. The engine has the new package delete its resources.
const deleteThemFirst = "Pulumi cannot delete or refresh a resource whose type is left out. If a stack holds one, put the type back until it is gone."

// judge tells the user what the change breaks, and refuses it unless they have accepted it.
func (a addition) judge(changes lock.Changes) error {
	if len(changes.LeftOut) > 0 {
		a.warn(fmt.Sprintf("--include and --exclude now leave these out of the package %s:%s\n%s", a.Name, firstOf(changes.LeftOut), deleteThemFirst))
	}
	if len(changes.Breaking) == 0 {
		return nil
	}
	heading := fmt.Sprintf("%s %s can break programs that use the package as the project has it:", a.Name, a.Version)
	goesOn := a.accepted() || a.purpose == looking
	if goesOn || len(changes.Breaking) > mostListed {
		a.warn(heading + list(changes.Breaking))
	}
	if goesOn {
		return nil
	}
	return fmt.Errorf("%s%s\nThe package was not changed. To accept these changes, run the command again with %s",
		heading, firstOf(changes.Breaking), a.acceptance())
}

// mostListed keeps an error within what gRPC carries.
const mostListed = 30

func list(items []string) string { return "\n  " + strings.Join(items, "\n  ") }

func firstOf(items []string) string {
	if len(items) <= mostListed {
		return list(items)
	}
	return fmt.Sprintf("%s\n  and %d more", list(items[:mostListed]), len(items)-mostListed)
}

package bridge

import (
	"fmt"
	"os"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const toggleVariable = "PULUMI_ENABLE_PLAN_RESOURCE_CHANGE"

// toggle is the operator's choice of lifecycle. The zero value leaves it to the author.
type toggle struct {
	allNew, allClassic bool
	err                error
}

func toggleFromEnv() toggle {
	switch value := os.Getenv(toggleVariable); strings.ToLower(strings.TrimSpace(value)) {
	case "":
		return toggle{}
	case "1", "true":
		return toggle{allNew: true}
	case "0", "false":
		return toggle{allClassic: true}
	default:
		return toggle{err: fmt.Errorf("%s is %q; it must be 1, true, 0, false or unset", toggleVariable, value)}
	}
}

// wantsClassic reports whether a type runs on the classic lifecycle, if it has a classic path.
func (s *server) wantsClassic(typeName string) bool {
	if s.toggle.allNew || s.toggle.allClassic {
		return s.toggle.allClassic
	}
	return s.pkg.holdsOnClassic(typeName)
}

func (p *Package) holdsOnClassic(typeName string) bool {
	return p.Resources[typeName].Classic || p.Classic != nil && p.Classic(typeName)
}

// reportLifecycle speaks once for each type, since a message costs a tenth as much as a small plan.
func (c *resourceCall) reportLifecycle() {
	s, hasClassicPath := c.server, c.shape.Schema.HasClassicPath
	if hasClassicPath && s.wantsClassic(c.shape.Name) {
		s.log.SayFirst(pulumirpc.LogSeverity_DEBUG, c.urn, "lifecycle: classic, for every "+c.shape.Token)
		return
	}
	s.log.SayFirst(pulumirpc.LogSeverity_DEBUG, c.urn, "lifecycle: PlanResourceChange, for every "+c.shape.Token)
	if s.toggle.allClassic {
		c.spoke.Store(true)
		s.log.Say(pulumirpc.LogSeverity_WARNING, "", toggleVariable+" asks for the classic lifecycle, which some resources of "+
			s.pkg.Name+" do not have; they stay on PlanResourceChange (--debug shows which)")
	}
}

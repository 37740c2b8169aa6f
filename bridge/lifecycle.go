package bridge

import (
	"fmt"
	"os"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const lifecycleVariable = "PULUMI_ENABLE_PLAN_RESOURCE_CHANGE"

// lifecycle is the operator's choice of lifecycle. The zero value leaves it to the author.
type lifecycle struct {
	allNew, allClassic bool
	err                error
}

func lifecycleFromEnv() lifecycle {
	switch value := os.Getenv(lifecycleVariable); strings.ToLower(strings.TrimSpace(value)) {
	case "":
		return lifecycle{}
	case "1", "true":
		return lifecycle{allNew: true}
	case "0", "false":
		return lifecycle{allClassic: true}
	default:
		return lifecycle{err: fmt.Errorf("%s is %q; it must be 1, true, 0, false or unset", lifecycleVariable, value)}
	}
}

// wantsClassic reports whether a type runs on the classic lifecycle, if it has a classic path.
func (s *server) wantsClassic(typeName string) bool {
	if s.lifecycle.allNew || s.lifecycle.allClassic {
		return s.lifecycle.allClassic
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
	if s.lifecycle.allClassic {
		c.spoke.Store(true)
		s.log.Say(pulumirpc.LogSeverity_WARNING, "", lifecycleVariable+" asks for the classic lifecycle, which some resources of "+
			s.pkg.Name+" do not have; they stay on PlanResourceChange (--debug shows which)")
	}
}

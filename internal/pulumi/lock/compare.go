package lock

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// Changes are the differences between two locks, one sentence for each.
type Changes struct {
	// Breaking are those that a program written for the older lock may not survive.
	Breaking []string
	// Added are the types and fields that the older lock does not hold.
	Added []string
	// LeftOut are the types that are gone because Leeway.LeavesOut says so.
	LeftOut []string
	// Eased are the fields that no longer force a replacement.
	Eased []string
	// Unrecorded says that the older lock lacks the ForceNew and defaults that the newer one has of some type.
	Unrecorded bool
	// FirstLock says that the older lock holds nothing at all.
	FirstLock bool
}

// Compare lists how one lock's text differs from an older one's.
func Compare(beforeText, nowText string) (Changes, error) {
	return Leeway{}.Compare(beforeText, nowText)
}

// Leeway names the differences that do not count as breaking.
type Leeway struct {
	// LeavesOut, unless nil, reports the Terraform names of types that were asked to go.
	LeavesOut func(typeName string) bool
	// Required lets an optional input become required. In one release of an SDKv2 provider, that depends
	// on whether an environment variable supplies its default.
	Required bool
}

// Compare lists how one lock's text differs from an older one's.
func (l Leeway) Compare(beforeText, nowText string) (Changes, error) {
	before, beforeErr := Parse(beforeText)
	now, nowErr := Parse(nowText)
	if err := errors.Join(beforeErr, nowErr); err != nil {
		return Changes{}, err
	}
	c := comparison{Changes: Changes{FirstLock: before.Empty()}, leeway: l}
	for _, old := range before.sections {
		current := now.byKey[old.key]
		var did, does map[string]behaviour
		c.before, did, beforeErr = before.readWithBehaviour(old)
		c.now, does, nowErr = now.readWithBehaviour(current)
		if err := errors.Join(beforeErr, nowErr); err != nil {
			return Changes{}, err
		}
		c.key, c.seen = old.key, map[[2]string]bool{}
		if current == nil {
			c.gone(old, now)
			continue
		}
		if current.token != old.token && old.kind != shape.List {
			c.breaks("", "%s is now %s", old.token, current.token)
		}
		c.object("", "", "")
		if old.hasBehaviour && current.hasBehaviour {
			c.behaviours(did, does)
		}
		c.Unrecorded = c.Unrecorded || current.hasBehaviour && !old.hasBehaviour
	}
	for _, current := range now.sections {
		if before.byKey[current.key] == nil {
			c.Added = append(c.Added, current.String())
		}
	}
	return c.Changes, nil
}

type comparison struct {
	Changes
	leeway      Leeway
	key         key
	before, now objects
	// seen holds the pairs of object types that are compared already.
	seen map[[2]string]bool
}

func (c *comparison) breaks(path, format string, args ...any) {
	if path != "" {
		format, args = "%s "+format, append([]any{path}, args...)
	}
	c.Breaking = append(c.Breaking, c.key.String()+": "+fmt.Sprintf(format, args...))
}

func (c *comparison) gone(old *section, now *File) {
	if old.kind == shape.List { // its token is its resource's, whose own section tells of that
		if now.byKey[key{shape.Resource, old.name}] != nil {
			c.breaks("", "%s can no longer be listed", old.token)
		}
		return
	}
	heir := slices.IndexFunc(now.sections, func(s *section) bool { return strings.EqualFold(s.token, old.token) })
	switch {
	case heir >= 0:
		c.breaks("", "%s is gone, and the %s takes its token", old.token, now.sections[heir].key)
	case c.leeway.LeavesOut != nil && c.leeway.LeavesOut(old.name):
		c.LeftOut = append(c.LeftOut, old.token)
	default:
		c.breaks("", "%s is gone", old.token)
	}
}

func (c *comparison) object(parent, before, now string) {
	if c.seen[[2]string{before, now}] {
		return
	}
	c.seen[[2]string{before, now}] = true
	for _, old := range c.before[before] {
		path := shape.JoinPath(parent, old.name)
		if i := indexOf(c.now[now], old.attribute); i < 0 {
			c.breaks(path, "is gone")
		} else {
			c.field(path, old, c.now[now][i])
		}
	}
	for _, current := range c.now[now] {
		switch path := shape.JoinPath(parent, current.name); {
		case indexOf(c.before[before], current.attribute) >= 0:
		case current.use == required:
			c.breaks(path, "is new and required")
		default:
			c.Added = append(c.Added, c.key.String()+": "+path)
		}
	}
}

func (c *comparison) field(path string, old, current field) {
	if path == "id" && c.key.kind == shape.Resource && old.use == output && current.name != old.name {
		c.Added = append(c.Added, c.key.String()+": "+current.name) // programs saw the Pulumi ID by that name, and still do
		return
	}
	if current.name != old.name {
		c.breaks(path, "is now named %s", current.name)
	}
	if current.seenType() != old.seenType() {
		c.breaks(path, "was %s and is now %s", old.seenType(), current.seenType())
	}
	if old.secret && !current.secret {
		c.breaks(path, "is no longer secret")
	}
	if current.use == output && old.use != output {
		c.breaks(path, "can no longer be set")
		return
	}
	if current.use == required && old.use != required && !c.leeway.Required {
		c.breaks(path, "is now required")
	}
	if old.object() != "" && current.object() != "" {
		c.object(path, old.object(), current.object())
	}
}

func indexOf(fields []field, attribute string) int {
	return slices.IndexFunc(fields, func(f field) bool { return f.attribute == attribute })
}

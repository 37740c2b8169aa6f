package casegen

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// SDK returns the SDKv2 case of a seed.
func SDK(seed int) Case { return fromSeed(sdkCases, "s", seed) }

// Framework returns the terraform-plugin-framework case of a seed.
func Framework(seed int) Case { return fromSeed(frameworkCases, "f", seed) }

var (
	sdkCases = rapid.Custom(func(t *rapid.T) Case {
		return drawer{T: t}.small()
	}).Filter(func(c Case) bool { return c.ValidateSDK() == nil })
	frameworkCases = rapid.Custom(func(t *rapid.T) Case { return drawer{T: t, framework: true}.small() })
)

func fromSeed(cases *rapid.Generator[Case], prefix string, seed int) Case {
	c := cases.Example(seed)
	c.Name = fmt.Sprint(prefix, seed)
	return c
}

type drawer struct {
	*rapid.T
	framework bool
	upgrades  bool // the case has a second provider version
	unknowns  bool // its values may be unknown
	secrets   bool // its values may be secret
}

var coin = rapid.Bool()

// below draws bit by bit, because rapid's integers favour the small ones.
func (d drawer) below(n int) int {
	for {
		drawn := 0
		for range bits.Len(uint(n - 1)) {
			if drawn *= 2; coin.Draw(d.T, "") {
				drawn++
			}
		}
		if drawn < n {
			return drawn
		}
	}
}

func (d drawer) chance(percent int) bool { return d.below(100) < percent }

func (d drawer) maybe(percent int, t Trait) Trait {
	if d.chance(percent) {
		return t
	}
	return 0
}

func oneOf[T any](d drawer, choices ...T) T { return choices[d.below(len(choices))] }

// small draws until a case is small. The cost of a case grows much faster than its size, and the chance
// that it finds a fault more slowly.
func (d drawer) small() Case {
	const mostFields, mostLetters = 8, 350
	for {
		c := d.draw()
		long := slices.ContainsFunc(c.Steps, func(s Step) bool { return len(strings.Join(strings.Fields(s.Body), "")) > mostLetters })
		if !long && countFields(c.Fields) <= mostFields {
			return c
		}
	}
}

func countFields(fields []*Field) int {
	count := len(fields)
	for _, f := range fields {
		count += countFields(f.Members())
	}
	return count
}

func (d drawer) draw() Case {
	d.upgrades, d.unknowns, d.secrets = d.chance(25), d.chance(35), d.chance(15)
	c := Case{Name: "drawn", Fields: d.fields(place{depth: 1, blocks: true, writeOnly: true, dynamic: true})}
	c.Is = d.maybe(15, Identity) | d.maybe(3, Vanishes)
	if d.framework {
		c.Is |= d.maybe(30, Private)
	} else {
		c.Is |= d.maybe(50, Echoes) | d.maybe(15, Timeouts) | d.maybe(30, ExactNumbers)
	}
	if d.upgrades && d.chance(50) {
		c.Is |= Versioned
		c.Fields[0].Is |= d.maybe(50, Renamed)
	}
	c.Steps = d.steps(&Field{Kind: Object, Fields: c.Fields})
	return c.written()
}

// MaxSteps is the most steps that a case has.
const MaxSteps = 4

func (d drawer) steps(root *Field) []Step {
	steps := []Step{{config: d.content(root)}}
	if d.chance(12) {
		steps[0].ignored = d.ignored(root, steps[0].config)
	}
	count := oneOf(d, 2, 3, 3, MaxSteps)
	upgradeAt := 1 + d.below(count-1)
	last := steps[0]
	for i := 1; i < count; i++ {
		step := Step{Upgraded: d.upgrades && i >= upgradeAt}
		// A refresh keeps the program before it, which an upgraded schema may not accept. All refreshes
		// have one position, so that a batch needs few runs.
		switch {
		case i == 1 && !step.Upgraded && d.chance(50):
			step.Refresh = true
		case i == MaxSteps-1 && d.chance(30):
			step.Destroy = true
		case d.chance(15):
			step.config, step.ignored = last.config, last.ignored
		default:
			step.config, step.ignored = d.changedContent(root, last.config), last.ignored
			last = step
		}
		steps = append(steps, step)
	}
	return steps
}

// ignoredPath is an entry of ignore_changes.
type ignoredPath struct {
	field *Field
	// rest follows the field's name, such as [0].port.
	rest string
}

// revised fields are not ignored, since the engine would look for them in the first version's inputs.
const revised = Added | Removed | Renamed | Reshaped | Resized

func (d drawer) ignored(root *Field, config *value) []*ignoredPath {
	var paths []*ignoredPath
	for _, f := range root.Fields {
		if f.Configurable() && !f.Is.Any(WriteOnly|revised) && d.chance(50) {
			paths = append(paths, &ignoredPath{f, d.pathInto(f, config.get(f.Name))})
		}
	}
	return paths
}

func (d drawer) pathInto(f *Field, v *value) string {
	if v == nil || len(v.elems) == 0 || d.chance(30) {
		return ""
	}
	switch f.Kind {
	case List:
		// Pulumi has no path for a flattened list's element but the list's own.
		if rest := d.pathInto(f.Elem, v.elems[0]); rest != "" || !f.Is.Any(Single) {
			return "[0]" + rest
		}
	case Map:
		return "[" + oneOf(d, v.keys...) + "]"
	case Object:
		if inner := oneOf(d, f.Fields...); inner.Configurable() && !inner.Is.Any(WriteOnly|revised) {
			return "." + inner.Name + d.pathInto(inner, v.get(inner.Name))
		}
	}
	return ""
}

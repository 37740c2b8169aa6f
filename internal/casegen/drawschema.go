package casegen

const maxDepth = 4

// The names include plurals, irregular plurals and digits, since those are spelled differently in Pulumi.
var fieldNames = []string{
	"name", "rule", "rules", "tag", "policy", "address", "status", "data", "child", "ip_range", "port", "v2_key", "index", "x_1",
}

// place says what a field may be, given those around it.
type place struct {
	depth                      int
	blocks, writeOnly, dynamic bool
	// computed is inside a field that cannot be configured.
	computed bool
	inSet    bool
}

func (d drawer) fields(at place) []*Field {
	var fields []*Field
	for range 1 + d.below(max(2, maxDepth-at.depth)) {
		if name := oneOf(d, fieldNames...); Named(fields, name) == nil {
			f := d.field(at)
			f.Name, f.Is = name, f.Is|d.behaviour(f, at)
			// The first field is in both versions, so that no object is empty.
			if d.upgrades {
				f.Is |= d.revision(f, len(fields) > 0)
			}
			fields = append(fields, f)
		}
	}
	return fields
}

func (d drawer) field(at place) *Field {
	is := oneOf(d, Required, Optional, Optional, Optional, Optional, Optional|Computed, Optional|Computed, Computed)
	if at.computed {
		is = Computed
	}
	if at.depth == maxDepth || d.chance(45) {
		f := d.plainType(at.depth, at.dynamic)
		if f.Is.Any(Mixed) && !at.computed && d.chance(50) {
			is = oneOf(d, Computed, Optional|Computed) // only a provider can put a list, a set or a map inside
		}
		// SDKv2 panics on a map in a set that is computed or holds anything but strings.
		if f.Is |= is; at.inSet && !d.framework {
			f.Contains(func(part *Field) bool {
				if part.Kind == Map {
					part.Elem.Kind = String
				}
				if part.Kind == Map && is.Any(Computed) {
					part.Kind = List
				}
				return false
			})
		}
		return f
	}
	f := &Field{Kind: oneOf(d, List, Set), Is: is | Nested}
	if at.blocks && is != Computed && d.chance(75) {
		f.Is = is | Block
	}
	if d.framework {
		if f.Kind = oneOf(d, List, Set, Map, Object); f.Kind != Map && at.blocks && d.chance(35) {
			f.Is = Block
		} else {
			f.Is = is | Nested
		}
	}
	object := &Field{Kind: Object, Fields: d.fields(place{
		depth:     at.depth + 1,
		blocks:    f.Is.Any(Block),
		writeOnly: at.writeOnly && f.Kind != Set && !f.Is.Any(Computed) && (d.framework || f.Is.Any(Block)),
		dynamic:   at.dynamic && f.Kind == Object,
		computed:  is == Computed && !f.Is.Any(Block),
		inSet:     at.inSet || f.Kind == Set,
	})}
	// The framework asks for a single block's required attributes even when the block is absent.
	for _, member := range object.Fields {
		if f.Kind == Object && f.Is.Any(Block) && member.Is.Any(Required) {
			member.Is ^= Required | Optional
		}
	}
	if f.Kind == Object {
		f.Fields = object.Fields
	} else {
		f.Elem = object
	}
	return f
}

// plainType draws a type that has no flags inside it.
func (d drawer) plainType(depth int, dynamic bool) *Field {
	primitive := &Field{Kind: oneOf(d, String, String, String, Int, Float, Bool)}
	switch {
	case d.framework && dynamic && d.chance(12):
		return &Field{Kind: Dynamic, Is: d.maybe(75, Mixed)}
	case depth > maxDepth || d.chance(55):
		return primitive
	case d.framework && d.chance(30):
		// Only an object's attribute or an element can be a tuple.
		tuple := &Field{Kind: Tuple, Fields: []*Field{primitive, d.plainType(depth+2, false)}}
		first, second := d.plainType(depth+2, dynamic), oneOf(d, tuple, d.plainType(depth+2, false))
		first.Name, second.Name = "inner_key", "item"
		return &Field{Kind: Object, Fields: []*Field{first, second}}
	}
	f := &Field{Kind: oneOf(d, List, Set, Map), Elem: primitive}
	if (d.framework || f.Kind != Map) && d.chance(30) {
		f.Elem = d.plainType(depth+1, false)
	}
	return f
}

func (d drawer) behaviour(f *Field, at place) Trait {
	is := d.maybe(12, Drifts) | d.maybe(3, Cleared)
	if !d.framework || !f.Is.Any(Block) {
		is |= d.maybe(8, Sensitive)
	}
	if at.writeOnly && !f.Is.Any(Computed) && f.Primitive() && d.chance(8) {
		return WriteOnly
	}
	if at.depth == 1 && f.Is.Any(Computed) {
		is |= oneOf(d, 0, 0, 0, Recomputed, Planned)
	}
	if f.Configurable() {
		is |= d.maybe(12, ForceNew)
		if at.depth == 1 {
			is |= d.maybe(5, Guarded)
		}
	}
	if d.framework {
		return is | d.frameworkBehaviour(f)
	}
	return is | d.sdkBehaviour(f)
}

func (d drawer) frameworkBehaviour(f *Field) Trait {
	is := d.maybe(4, ForceNewIfSet)
	if f.Is.Any(Computed) {
		is |= oneOf(d, 0, Stable, Default)
	}
	return is
}

func (d drawer) sdkBehaviour(f *Field) (is Trait) {
	if f.Kind == Set {
		is = d.maybe(15, Hashed)
	}
	if !f.Configurable() {
		return is
	}
	switch f.Kind {
	case List, Set:
		is |= d.maybe(30, Single)
	case String:
		is |= d.maybe(12, Lowered) | d.maybe(12, Caseless)
	}
	if f.Primitive() && f.Is == Optional {
		is |= d.maybe(30, Default)
	}
	return is | d.maybe(5, Kept)
}

func (d drawer) revision(f *Field, dispensable bool) Trait {
	switch sequence := f.Kind == List || f.Kind == Set; {
	case dispensable && d.chance(30):
		return oneOf(d, Added, Added, Removed)
	case f.Is.Any(Default) && f.Primitive():
		return d.maybe(50, NewDefault)
	case sequence && !d.framework && f.Configurable() && d.chance(25):
		return Resized
	case sequence && f.Elem.Primitive():
		return d.maybe(20, Reshaped)
	}
	return 0
}

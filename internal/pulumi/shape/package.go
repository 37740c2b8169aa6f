package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Rules are the author's choices for a whole package.
type Rules struct {
	Name, Prefix string
	Modules      map[string]string
	Config       map[string]override.Field
	Resources    map[string]override.Resource
	// Functions holds the overrides of each kind but Resource.
	Functions map[Kind]map[string]override.Function
	// AutoName is the rule for every resource's name. It may be nil.
	AutoName *override.AutoName
	// Lock may be nil.
	Lock Lock

	convention Convention
}

// Package maps tokens to types. It names every type at once, which needs no schema, and resolves a
// type's shape when it is first used.
type Package struct {
	Rules   Rules
	Catalog seam.Catalog
	// Config returns the shape of the provider's settings.
	Config func() (*Node, error)
	// Check, unless nil, may refuse a type when Shape first resolves it.
	Check func(*Shape) error

	types [kindCount][]*Type
	// byToken is keyed in lower case, as Pulumi refuses tokens that differ only in case.
	byToken map[string]*Type
}

// Type is a resource or a function of the package.
type Type struct {
	Kind Kind
	// Name is Terraform's, and Token is Pulumi's.
	Name, Token string
	// Override holds only Token, DeprecatedTokens, Omit, Fields and DocsPage unless the type is a Resource.
	Override *override.Resource
	// Positional is the override of a Function.
	Positional bool
	// Carried is the part of those that comes from the lock, or nil.
	Carried *Carried
	// List is nil unless the type is a Resource whose objects can be listed.
	List *Type

	pkg   *Package
	once  sync.Once
	shape *Shape
	err   error
}

// Shape is a type with its schema resolved.
type Shape struct {
	*Type
	// Schema is nil for a Function.
	Schema *tfschema.Resource
	// Root describes the inputs and the outputs. For a Function it describes the arguments, by name,
	// and Result describes the answer: an object whose one field is named result. An Action has a Result too.
	Root, Result *Node
	// Signature is nil except for a Function.
	Signature *tfschema.Function
}

// ResultName is the one field of a Result.
const ResultName = "result"

var noResourceOverride override.Resource

// NewPackage names the types of a catalog.
func NewPackage(catalog seam.Catalog, rules Rules) (*Package, error) {
	functions, err := catalog.Functions()
	if err != nil {
		return nil, err
	}
	rules.convention, _ = catalog.(Convention)
	p := &Package{Rules: rules, Catalog: catalog, byToken: map[string]*Type{}}
	p.Config = sync.OnceValues(p.resolveConfig)
	for kind := range Function {
		p.add(kind, catalog.Names(kind.Mode()))
	}
	p.add(Function, slices.Sorted(maps.Keys(functions)))
	p.add(Action, catalog.Names(seam.Action))
	p.assignTokens()
	p.addLists()
	return p, nil
}

func (p *Package) add(kind Kind, names []string) {
	types := make([]Type, len(names))
	for i, name := range names {
		t := &types[i]
		t.Kind, t.Name, t.pkg, t.Override = kind, name, p, p.overrideOf(kind, name)
		t.Positional = p.Rules.Functions[kind][name].Positional || kind == Function && p.Conventional()
		if !t.Override.Omit {
			p.types[kind] = append(p.types[kind], t)
		}
	}
}

func (p *Package) overrideOf(kind Kind, name string) *override.Resource {
	if o, ok := p.Rules.Resources[name]; ok && kind == Resource {
		return new(o)
	}
	if o, ok := p.Rules.Functions[kind][name]; ok {
		return &override.Resource{Token: o.Token, DeprecatedTokens: o.DeprecatedTokens, Omit: o.Omit, Fields: o.Fields, DocsPage: o.DocsPage}
	}
	return &noResourceOverride
}

// assignTokens lets overrides choose first, then the lock. Of types that want the same default token, the first in
// alphabetical order gets it, and the others get a number after their name.
func (p *Package) assignTokens() {
	all := slices.Concat(p.types[:]...)
	claim := func(t *Type, token string) bool {
		key := strings.ToLower(token)
		free := token != "" && p.byToken[key] == nil
		if free {
			p.byToken[key] = t
		}
		return free
	}
	for _, t := range all {
		t.Token = t.Override.Token
		claim(t, t.Token)
	}
	for _, t := range all {
		if token := p.Rules.lockedToken(t.Kind, t.Name); t.Token == "" && claim(t, token) {
			t.Token = token
		}
	}
	for _, t := range all {
		// Stacks and programs still use these, so a new type may not have them.
		t.takeOver(p.Rules.Lock, func(token string) bool { return token != t.Token && (claim(t, token) || p.Find(token) == t) })
	}
	byDefault := func(types []*Type) {
		for _, t := range types {
			for n, suffix := 2, ""; t.Token == ""; n, suffix = n+1, strconv.Itoa(n) {
				if token := p.Rules.defaultToken(t.Kind, t.Name, suffix); claim(t, token) {
					t.Token = token
				}
			}
		}
	}
	byDefault(slices.Concat(p.types[:Action]...))
	for _, t := range all {
		for _, alias := range slices.Concat(t.Override.Aliases, t.Override.DeprecatedTokens) {
			claim(t, alias)
		}
	}
	byDefault(p.types[Action]) // last, since a release that had no actions may have any of the tokens above
}

// Types returns the types of one kind that are not omitted, sorted by their Terraform names.
func (p *Package) Types(kind Kind) []*Type { return p.types[kind] }

// Lookup returns the shape of the type that has a token, now or as an alias.
func (p *Package) Lookup(token string) (*Shape, error) {
	if t := p.Find(token); t != nil {
		return t.Shape()
	}
	var tokens []string
	for _, t := range slices.Concat(p.types[:List]...) {
		tokens = append(tokens, t.Token)
	}
	return nil, fmt.Errorf("the package %s has no %s%s", p.Rules.Name, token, suggest.DidYouMean(token, tokens))
}

// Shape resolves the type, once.
func (t *Type) Shape() (*Shape, error) {
	t.once.Do(func() {
		if t.shape, t.err = t.Resolve(); t.err == nil && t.pkg.Check != nil {
			t.err = t.pkg.Check(t.shape)
		}
	})
	return t.shape, t.err
}

// Resolve is Shape for callers that visit every type, and should not leave them all in memory.
func (t *Type) Resolve() (*Shape, error) {
	r := resolver{overrides: t.Override.Fields}
	locked, err := t.pkg.Rules.lockedRoot(t.Kind, t.Name)
	if err != nil {
		return nil, err
	}
	if t.Kind == Function {
		return t.resolveFunction(r, locked)
	}
	schema, err := t.pkg.Catalog.Schema(t.Kind.Mode(), t.Name)
	if err != nil {
		return nil, fmt.Errorf("reading the schema of %s: %w", t.Token, err)
	}
	if rules := &t.pkg.Rules; t.Kind == Resource {
		r.rename = renameInResource(rules.Name, rules.WithoutPrefix(t.Name), t.Override, t.pkg.Conventional())
	}
	r.showsTimeouts, r.takesID = t.pkg.Conventional() || t.showsTimeouts(schema.Root), t.pkg.Conventional()
	root := r.root(schema.Root, locked)
	root.TypeName, root.OfFunction = t.Name, t.Kind != Resource
	if t.Kind == Resource {
		applyAutoName(root, t.pkg.Rules.AutoName)
	}
	resolved := &Shape{Type: t, Schema: schema, Root: root}
	if t.Kind == Action {
		resolved.Result = Of(actionResult)
	}
	return resolved, nil
}

// applyAutoName leaves an AutoName on exactly the fields whose values are generated.
func applyAutoName(root *Node, forNames *override.AutoName) {
	for _, field := range root.Fields {
		rule := field.Override.AutoName
		if s := field.Schema; rule == nil && s.Kind == tfschema.String && field.Input && field.Override.File == 0 {
			if s.Name == "name" {
				rule = forNames
			}
			if carried := field.Locked.Carried; carried != nil {
				rule = cmp.Or(rule, carried.AutoName)
			}
		}
		if rule != nil && rule.Off {
			rule = nil
		}
		if rule != field.Override.AutoName {
			field.Override = new(*field.Override)
			field.Override.AutoName = rule
		}
	}
}

func (t *Type) resolveFunction(r resolver, locked *Locked) (*Shape, error) {
	functions, err := t.pkg.Catalog.Functions()
	if err != nil {
		return nil, err
	}
	signature := *functions[t.Name]
	signature.Parameters = slices.Clone(signature.Parameters)
	var arguments []*tfschema.Node
	named := func(node tfschema.Node) *tfschema.Node {
		for node.Name == "" || slices.ContainsFunc(arguments, func(a *tfschema.Node) bool { return a.Name == node.Name }) {
			node.Name += "arg" + strconv.Itoa(len(arguments)+1)
		}
		node.Required = !node.Optional
		arguments = append(arguments, &node)
		return &node
	}
	for i, parameter := range signature.Parameters {
		signature.Parameters[i] = named(*parameter)
	}
	if v := signature.Variadic; v != nil {
		signature.Variadic = named(tfschema.Node{Name: v.Name, Kind: tfschema.List, Elem: v, Optional: true, Description: v.Description})
	}
	root := tfschema.NewObject(arguments...)
	root.Description, root.Deprecated = signature.Description, signature.Deprecated
	result := *signature.Return
	result.Name, result.Computed = ResultName, true
	resultShape := resolver{overrides: map[string]override.Field{ResultName: {Name: ResultName}}}
	lockedResult := &Locked{Fields: map[string]*Locked{ResultName: locked.Fields[ResultAttribute]}}
	return &Shape{
		Type:      t,
		Signature: &signature,
		Root:      r.root(root, locked),
		Result:    resultShape.root(tfschema.NewObject(&result), lockedResult),
	}, nil
}

func (p *Package) resolveConfig() (*Node, error) {
	schema, err := p.Catalog.Config()
	if err != nil {
		return nil, fmt.Errorf("reading the schema of the provider's settings: %w", err)
	}
	locked, err := p.Rules.lockedRoot(Resource, "")
	if err != nil {
		return nil, err
	}
	return resolver{overrides: p.Rules.Config, rename: renameInConfig(p.Rules.Name), settingsBlock: schema}.root(schema, locked), nil
}

// Find returns the type that has a token, now or as an alias, or nil.
func (p *Package) Find(token string) *Type { return p.byToken[strings.ToLower(token)] }

// Displaced returns the names of the types that did not get the token they wanted, by that token in lower case.
func (p *Package) Displaced() map[string]string {
	displaced := map[string]string{}
	for _, t := range slices.Concat(p.types[:Action]...) {
		if t.Override.Token != "" {
			continue
		}
		if wanted := cmp.Or(p.Rules.lockedToken(t.Kind, t.Name), p.Rules.DefaultToken(t.Kind, t.Name)); wanted != t.Token {
			displaced[strings.ToLower(wanted)] = t.Name
		}
	}
	return displaced
}

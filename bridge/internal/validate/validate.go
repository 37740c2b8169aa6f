// Package validate finds the mistakes in an author's overrides. It reads only the schemas of types
// whose fields are overridden.
package validate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	moduleName = regexp.MustCompile(`^[A-Za-z][\w.-]*(/[A-Za-z][\w.-]*)*$`)
	tokenForm  = regexp.MustCompile(`^([^:]+):[A-Za-z][\w.-]*(/[\w.-]+)+:[A-Za-z]\w*$`)
	aliasForm  = regexp.MustCompile(`^[^:\s]+:[^:\s]*:[^:\s]+$`)
)

// The names of bridge.Package's fields, by which an author finds a mistake.
var sections = [...]string{
	shape.Resource: "Resources", shape.DataSource: "DataSources", shape.Ephemeral: "Ephemerals", shape.Function: "Functions",
	shape.Action: "Actions", shape.List: "Lists",
}

type checker struct {
	pkg      *shape.Package
	mistakes []shape.Mistake
	// owners says where each token and alias was given.
	owners    map[string]string
	displaced func() map[string]string
	// shallow leaves out the checks that need a type's schema.
	shallow bool
}

// Overrides returns an error that lists every mistake, or nil.
func Overrides(p *shape.Package) error { return check(p, false) }

// OnUse checks now what needs no type's schema, and the rest as each type is first used, so that a
// large provider starts quickly. Whichever mistake shows first, the error lists them all.
func OnUse(p *shape.Package) error {
	p.Check = func(resolved *shape.Shape) error {
		c := checker{pkg: p}
		if c.resolved("", resolved); len(c.mistakes) > 0 {
			return Overrides(p)
		}
		return nil
	}
	if check(p, true) != nil {
		return Overrides(p)
	}
	return nil
}

func check(p *shape.Package, shallow bool) error {
	c := checker{pkg: p, owners: map[string]string{}, displaced: sync.OnceValue(p.Displaced), shallow: shallow}
	c.modules()
	c.autoName("AutoName", p.Rules.AutoName)
	if len(p.Rules.Config) > 0 {
		config, err := p.Config()
		if err != nil {
			return err
		}
		c.fields("Config", settings, config, p.Rules.Config)
	}
	for kind := range shape.List + 1 {
		if err := c.types(kind); err != nil {
			return err
		}
	}
	if len(c.mistakes) == 0 {
		return nil
	}
	return &shape.OverridesError{Package: p.Rules.Name, Mistakes: c.mistakes}
}

func (c *checker) report(where, format string, args ...any) {
	c.mistakes = append(c.mistakes, shape.Mistake{Where: where, What: fmt.Sprintf(format, args...)})
}

func (c *checker) modules() {
	rules := &c.pkg.Rules
	if len(rules.Modules) == 0 && rules.Prefix == "" {
		return
	}
	all := slices.Concat(c.pkg.Catalog.Names(seam.Managed), c.pkg.Catalog.Names(seam.Data), c.pkg.Catalog.Names(seam.Ephemeral),
		c.pkg.Catalog.Names(seam.Action))
	matches := func(where, prefix string) {
		if !slices.ContainsFunc(all, func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			c.report(where, "no type starts with %q%s", prefix, suggest.DidYouMean(prefix, prefixesOf(all)))
		}
	}
	if rules.Prefix != "" {
		matches("Prefix", strings.TrimSuffix(rules.Prefix, "_")+"_")
	}
	for _, prefix := range slices.Sorted(maps.Keys(rules.Modules)) {
		where := fmt.Sprintf("Modules[%q]", prefix)
		matches(where, prefix)
		if module := rules.Modules[prefix]; !moduleName.MatchString(module) {
			c.report(where, "%q is not a module name, such as \"network\"", module)
		} else if module == "config" {
			c.report(where, "the module \"config\" holds the provider's settings")
		}
	}
}

func prefixesOf(names []string) []string {
	var prefixes []string
	for _, name := range names {
		for i := range len(name) {
			if name[i] == '_' {
				prefixes = append(prefixes, name[:i+1])
			}
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

func (c *checker) types(kind shape.Kind) error {
	keys := slices.Sorted(maps.Keys(c.pkg.Rules.Functions[kind]))
	if kind == shape.Resource {
		keys = slices.Sorted(maps.Keys(c.pkg.Rules.Resources))
	}
	if len(keys) == 0 {
		return nil
	}
	known, err := c.names(kind)
	if err != nil {
		return err
	}
	types := c.pkg.Types(kind)
	for _, name := range keys {
		where := fmt.Sprintf("%s[%q]", sections[kind], name)
		if _, ok := slices.BinarySearch(known, name); !ok {
			c.report(where, "the provider has no such %s%s", kind, suggest.DidYouMean(name, known))
		} else if i, ok := slices.BinarySearchFunc(types, name, compareName); ok {
			if err := c.oneType(where, types[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func compareName(t *shape.Type, name string) int { return strings.Compare(t.Name, name) }

func (c *checker) names(kind shape.Kind) ([]string, error) {
	if kind != shape.Function {
		return c.pkg.Catalog.Names(kind.Mode()), nil
	}
	functions, err := c.pkg.Catalog.Functions()
	return slices.Sorted(maps.Keys(functions)), err
}

func (c *checker) oneType(where string, t *shape.Type) error {
	o := t.Override
	if t.Kind == shape.List && (o.Token != "" || len(o.DeprecatedTokens) > 0 || o.DocsPage != "") {
		c.report(where, "a list has its resource's token and page; it takes only Omit and Fields")
		return nil
	}
	if o.Token != "" {
		c.token(where+".Token", t)
	}
	_, class := shape.SplitToken(t.Token)
	c.csharpName(where, o.CSharpName, class)
	for _, alias := range o.Aliases {
		switch owner := c.pkg.Find(alias); {
		case !aliasForm.MatchString(alias):
			c.report(where+".Aliases", "%q is not a token, such as %q", alias, c.pkg.Rules.DefaultToken(t.Kind, t.Name))
		case owner != t || alias == t.Token && o.Token == "": // a Token that was taken from another type is its own alias
			c.report(where+".Aliases", "%q belongs to the %s %s", alias, owner.Kind, owner.Name)
		}
	}
	for i, token := range o.DeprecatedTokens {
		switch match, owner := tokenForm.FindStringSubmatch(token), c.pkg.Find(token); {
		case match == nil || match[1] != c.pkg.Rules.Name:
			c.report(where+".DeprecatedTokens", "%q is not a token of this package, such as %q", token, c.pkg.Rules.DefaultToken(t.Kind, t.Name))
		case owner != t || strings.EqualFold(token, t.Token) || slices.Contains(o.DeprecatedTokens[:i], token):
			c.report(where+".DeprecatedTokens", "%q belongs to the %s %s already", token, owner.Kind, owner.Name)
		}
	}
	if t.Positional && t.Kind != shape.Function {
		c.report(where+".Positional", "this applies only to a provider function")
	}
	if c.shallow || len(o.Fields) == 0 && len(o.IDFrom) == 0 && !o.Classic {
		return nil
	}
	resolved, err := t.Resolve()
	if err == nil {
		c.resolved(where, resolved)
	}
	return err
}

func (c *checker) resolved(where string, resolved *shape.Shape) {
	o := resolved.Override
	if o.Classic && !resolved.Schema.HasClassicPath {
		c.report(where+".Classic", "only an embedded SDKv2 resource with no identity and no write-only field has a classic lifecycle")
	}
	for _, attribute := range o.IDFrom {
		c.idPart(where+".IDFrom", resolved.Root, attribute)
	}
	scope := scope{resource: resolved.Kind == shape.Resource, readyCheck: o.ReplaceUnready != nil}
	c.fields(where+".Fields", scope, resolved.Root, o.Fields)
}

func (c *checker) token(where string, t *shape.Type) {
	name, folded := c.pkg.Rules.Name, strings.ToLower(t.Token)
	module, member := shape.SplitToken(t.Token)
	switch match := tokenForm.FindStringSubmatch(t.Token); {
	case match == nil || match[1] != name:
		c.report(where, "%q is not a token of this package, such as %q", t.Token, c.pkg.Rules.DefaultToken(t.Kind, t.Name))
	case module == "config" || module == "index" && member == "Provider":
		c.report(where, "%q is taken by the provider and its settings", t.Token)
	case c.owners[folded] != "":
		c.report(where, "%q is also the token at %s", t.Token, c.owners[folded])
	case c.displaced()[folded] != "":
		c.report(where, "%q is the token of %s; give that one a Token too", t.Token, c.displaced()[folded])
	}
	c.owners[folded] = where
}

func (c *checker) idPart(where string, root *shape.Node, attribute string) {
	switch field := root.Attribute(attribute); {
	case field == nil:
		c.report(where, "there is no attribute %q%s", attribute, suggest.DidYouMean(attribute, root.Schema.FieldNames()))
	case !isPrimitive(field.Schema.Kind):
		c.report(where, "%s is not a string, a number or a boolean", attribute)
	case field.Secret || field.Schema.Sensitive:
		c.report(where, "%s is secret, and Pulumi cannot encrypt an ID", attribute)
	}
}

func isPrimitive(kind tfschema.Kind) bool {
	return kind == tfschema.String || kind == tfschema.Number || kind == tfschema.Bool
}

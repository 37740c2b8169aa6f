package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func (c *comparison) provider(config *shape.Node) {
	at := place{owner: published.ProviderToken, label: published.ProviderToken, overrides: "Config", role: ofProvider}
	old := c.old.Provider
	// Pulumi drops every other output of a provider.
	old.Outputs.Properties = maps.Clone(old.Outputs.Properties)
	maps.DeleteFunc(old.Outputs.Properties, func(_ string, p published.Property) bool { return p.Kind != "string" })
	c.fields(at, old, c.now.Provider, config)
	c.methods(published.ProviderToken, old, c.now.Provider)

	at.role = ofConfig
	c.fields(at, asInputs(c.old.Config.Variables), asInputs(c.now.Config.Variables), config)
}

func asInputs(properties map[string]published.Property) published.Member {
	return published.Member{Inputs: published.Object{Properties: properties}}
}

func (c *comparison) methods(label string, old, now published.Member) {
	for _, name := range slices.Sorted(maps.Keys(old.Methods)) {
		if now.Methods[name] == "" {
			c.add(true, label+": the method "+name+" is gone", "none: the only method is the provider's terraformConfig")
		}
	}
}

// member compares a resource or a function with its counterpart, which is among the build's members of that kind.
func (c *comparison) member(token string, old published.Member, members map[string]published.Member) {
	current := cmp.Or(c.pairs.Successors[token], token)
	t := c.pairs.Types[current]
	if t == nil {
		c.add(true, token+" is gone"+c.takenBy(token, nil), "a Token override for the type that it stood for, unless the upstream has dropped that")
		return
	}
	now := members[t.Token]
	switch {
	case token != current && !slices.Contains(t.Override.DeprecatedTokens, token) && token != t.Token:
		c.add(true, fmt.Sprintf("%s, a deprecated name of %s, is gone%s", token, current, c.takenBy(token, t.Type)),
			fmt.Sprintf("add %q to %s.DeprecatedTokens", token, overrideOf(t.Type))).
			carrying(t.Type, func(carried *shape.Carried) { carried.DeprecatedTokens = withToken(carried.DeprecatedTokens, token) })
		return
	case token != current || slices.Contains(t.Override.DeprecatedTokens, token):
		now = members[token]
	case token != t.Token:
		c.add(true, token+" is now "+t.Token+c.takenBy(token, t.Type), fmt.Sprintf("%s.Token = %q", overrideOf(t.Type), token))
	}
	if now.DeprecationMessage != "" && old.DeprecationMessage == "" {
		c.add(false, token+" is now deprecated", upstreams)
	}
	c.methods(token, old, now)
	at := place{owner: token, label: token, overrides: overrideOf(t.Type) + ".Fields", of: t.Type, role: ofFunction}
	switch t.Kind {
	case shape.Resource:
		at.role = ofResource
		c.resource(token, old, now, t.Type)
		c.fields(at, old, now, t.Root)
	case shape.Function:
		c.providerFunction(at, old, now, t)
	case shape.Action: // its result is the bridge's own
		c.arguments(token, old, now, t)
		c.fields(at, published.Member{Inputs: old.Inputs}, published.Member{Inputs: now.Inputs}, t.Root)
	default:
		c.arguments(token, old, now, t)
		c.fields(at, old, now, t.Root)
		c.plainCall(token, t)
	}
}

// takenBy warns of a token that another type has now, since stored state and programs would then mean that one.
func (c *comparison) takenBy(token string, own *shape.Type) string {
	if other := c.build.Shapes.Find(token); other != nil && other != own {
		return fmt.Sprintf(", and the %s %s has its token", other.Kind, other.Name)
	}
	return ""
}

func (f *Finding) carrying(t *shape.Type, change func(*shape.Carried)) {
	f.carry = append(f.carry, func(seed *lock.Seed) {
		if carried := seed.Carried(t.Kind, t.Name); carried != nil {
			change(carried)
		}
	})
}

func withToken(tokens []string, token string) []string {
	if slices.Contains(tokens, token) {
		return tokens
	}
	return append(tokens, token)
}

func (c *comparison) resource(token string, old, now published.Member, t *shape.Type) {
	for _, alias := range old.Aliases {
		if !slices.Contains(now.Aliases, alias) && alias != t.Token && c.pairs.Successors[token] == "" {
			c.add(true, fmt.Sprintf("%s: the alias %s is gone, so a stack that holds that type would replace its objects", token, alias),
				fmt.Sprintf("add %q to %s.Aliases", alias, overrideOf(t))).
				carrying(t, func(carried *shape.Carried) { carried.Aliases = withToken(carried.Aliases, alias) })
		}
	}
	_, class := shape.SplitToken(token)
	if was := cmp.Or(old.CSharpName, class); old.CSharpName != now.CSharpName && was != cmp.Or(now.CSharpName, class) {
		c.add(true, fmt.Sprintf("%s: its C# class was %s and is now %s", token, was, cmp.Or(now.CSharpName, class)),
			fmt.Sprintf("%s.CSharpName = %q", overrideOf(t), was)).
			carrying(t, func(carried *shape.Carried) { carried.CSharpName = was })
	}
}

// arguments is about a function's signature, which SDKs make from the list of its inputs.
func (c *comparison) arguments(token string, old, now published.Member, t *shape.Shape) {
	paired := slices.Collect(maps.Values(c.old.PairFields(token, old.Inputs.Properties, t.Root)))
	for _, name := range slices.Sorted(maps.Keys(now.Inputs.Properties)) {
		switch {
		case slices.Contains(paired, t.Root.Field(name)) || slices.Contains(now.Inputs.Required, name):
		case len(old.Inputs.Properties) == 0:
			c.add(true, token+" took no arguments and now takes "+name+", which changes its signature in Go, TypeScript and C#", upstreams)
			return
		default:
			c.add(false, token+": "+name+" is a new argument, which moves those that a Python program passes by position after it",
				"none: such a program has to name them")
		}
	}
}

// plainCall is about Go's plain form of a function, which refuses a result with a secret in it.
func (c *comparison) plainCall(token string, t *shape.Shape) {
	if !c.fromPeer || t.Kind != shape.DataSource || !t.Root.HasSecret || c.build.PlainDataSources {
		return
	}
	change := token + " returns secrets as such, so its plain form fails in Go and all of its Output form is secret"
	if !t.Root.Schema.FromSDK {
		change += "; that is new if the data source is SDKv2's"
	}
	c.add(t.Root.Schema.FromSDK, change, "PlainDataSources = true, which leaves them unencrypted as before, and so is never carried over")
}

func (c *comparison) providerFunction(at place, old, now published.Member, t *shape.Shape) {
	wrapped, wasNamed := old.WrappedResult(t)
	switch {
	case !wasNamed && !t.Positional:
		c.add(true, at.label+" took its arguments in order and returned its result itself", overrideOf(t.Type)+".Positional = true").
			carrying(t.Type, func(carried *shape.Carried) { carried.Positional = true })
		return
	case wasNamed && t.Positional:
		c.add(true, at.label+" took its arguments by name and returned its result in an object", overrideOf(t.Type)+".Positional = false")
		return
	}
	paired := c.old.PairFields(at.owner, old.Inputs.Properties, t.Root)
	for i, name := range old.Arguments {
		if field := paired[name]; field != nil && slices.Index(now.Arguments, field.Name) != i {
			c.add(true, fmt.Sprintf("%s: %s is no longer argument %d", at.label, name, i+1), upstreams)
		}
	}
	c.fields(at, published.Member{Inputs: old.Inputs}, published.Member{Inputs: now.Inputs}, t.Root)

	result := t.Result.Fields[0]
	at.attributes, at.properties, at.overrides, at.outputOnly = []string{shape.ResultAttribute}, shape.ResultName, "", true
	switch {
	case wasNamed:
		c.types(at, wrapped.Type, now.Outputs.Properties[shape.ResultName].Type, result)
	case old.ReturnsValue() || now.ReturnsValue():
		c.types(at, old.Outputs.Type, now.Outputs.Type, result)
	default:
		c.fields(at, published.Member{Outputs: old.Outputs}, published.Member{Outputs: now.Outputs}, result)
	}
}

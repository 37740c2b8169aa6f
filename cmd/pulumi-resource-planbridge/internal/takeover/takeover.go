// Package takeover gives a package the defaults that it has under pulumi-terraform-bridge's terraform-provider plugin.
package takeover

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
)

// Apply sets the defaults of a package that has its name, version and upstream.
func Apply(pkg *bridge.Package) {
	pkg.Upstream = seam.Seal(source{seam.Unseal(pkg.Upstream), pkg.Name})
	pkg.AutoName, pkg.CreateFirst = lock.GeneratedName(), true

	major, _, _ := strings.Cut(pkg.Version, ".")
	if major = "v" + major; major == "v0" || major == "v1" {
		major = ""
	}
	importPath := path.Join("github.com/pulumi/pulumi-terraform-provider/sdks/go", pkg.Name, major, pkg.Name)
	const compatible, lifted = `"compatibility": "tfbridge20"`, `"liftSingleValueMethodReturns": true`
	pkg.About.Language = map[string]json.RawMessage{
		"go":     fmt.Appendf(nil, `{"importBasePath": %q, "rootPackageName": %q, %s}`, importPath, pkg.Name, lifted),
		"nodejs": fmt.Appendf(nil, `{%s, %s, "disableUnionOutputTypes": true}`, compatible, lifted),
		"python": fmt.Appendf(nil, `{%s}`, compatible),
		"csharp": fmt.Appendf(nil, `{%s, %s}`, compatible, lifted),
	}
}

type source struct {
	seam.Source
	name string
}

func (s source) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	instance, err := s.Source.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	rules, resources := shape.Rules{Name: s.name}, instance.Catalog.Names(seam.Managed)
	prefix := sharedWord(resources)
	if prefix == "" {
		prefix = s.name
	}
	instance.Catalog = convention{instance.Catalog, map[shape.Kind]map[string]string{
		shape.Resource:   tokens(rules, shape.Resource, prefix, resources),
		shape.DataSource: tokens(rules, shape.DataSource, prefix, instance.Catalog.Names(seam.Data)),
	}}
	return instance, nil
}

// convention is a shape.Convention.
type convention struct {
	seam.Catalog
	tokens map[shape.Kind]map[string]string
}

func (c convention) ConventionalToken(kind shape.Kind, typeName string) string {
	return c.tokens[kind][typeName]
}

// sharedWord returns the first word of the names that have several, if they all have the same.
func sharedWord(names []string) (shared string) {
	for _, name := range names {
		if word, _, several := strings.Cut(name, "_"); several {
			if shared != "" && word != shared {
				return ""
			}
			shared = word
		}
	}
	return shared
}

// tokens leaves out a name that lacks the prefix, which the other plugin cannot serve. Of sorted names whose tokens
// differ only in case, the later ones end in V2, V3 and so on.
func tokens(rules shape.Rules, kind shape.Kind, prefix string, names []string) map[string]string {
	tokens, taken := make(map[string]string, len(names)), make(map[string]bool, len(names))
	for _, name := range names {
		rest, ok := strings.CutPrefix(name, prefix)
		switch {
		case !ok:
			continue
		case rest == "":
			rest = name
		case kind == shape.Resource && rest == "_provider" && slices.Contains(names, prefix+"_"+rules.Name+rest):
			rest += "_resource"
		}
		token := rules.Token(kind, "index", shape.Pascal(rest))
		for n := 2; taken[strings.ToLower(token)]; n++ {
			token = rules.Token(kind, "index", fmt.Sprintf("%sV%d", shape.Pascal(rest), n))
		}
		tokens[name], taken[strings.ToLower(token)] = token, true
	}
	return tokens
}

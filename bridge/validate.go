package bridge

import (
	"fmt"
	"regexp"

	"github.com/hashicorp/go-version"

	"github.com/planbridge/planbridge/bridge/internal/validate"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
)

var packageName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// shape applies the package's overrides and its lock to the upstream's catalog. It reads no type's
// schema: the overrides of a type's fields are checked when the type is first used.
func (p *Package) shape(catalog seam.Catalog) (*shape.Package, error) {
	if !packageName.MatchString(p.Name) {
		return nil, fmt.Errorf("the package's Name is %q; it must be a word such as \"pet\"", p.Name)
	}
	if _, err := version.NewSemver(p.Version); err != nil && p.Version != "" {
		return nil, fmt.Errorf("the package's Version is %q; it must be a semantic version such as \"1.0.0\"", p.Version)
	}
	locked, err := lock.Parse(p.Lock)
	if err == nil {
		err = locked.BelongsTo(p.Name)
	}
	if err != nil {
		return nil, err
	}
	shapes, err := shape.NewPackage(catalog, shape.Rules{
		Name: p.Name, Prefix: p.Prefix, Modules: p.Modules, Config: p.Config, Resources: p.Resources,
		Functions: map[shape.Kind]map[string]override.Function{
			shape.DataSource: p.DataSources, shape.Ephemeral: p.Ephemerals, shape.Function: p.Functions,
			shape.Action: p.Actions, shape.List: p.Lists,
		},
		AutoName: p.AutoName, Lock: locked,
	})
	if err != nil {
		return nil, err
	}
	return shapes, validate.OnUse(shapes)
}

// wholePackage is for callers that visit every type. It reports every mistake in the overrides.
func (s *server) wholePackage() (*shape.Package, error) {
	started, err := s.start()
	if err != nil {
		return nil, err
	}
	return started.shapes, validate.Overrides(started.shapes)
}

// Shapes is wholePackage for the no-code plugin, which gives its user's overrides an author's checks.
func (s *server) Shapes() (*shape.Package, error) { return s.wholePackage() }

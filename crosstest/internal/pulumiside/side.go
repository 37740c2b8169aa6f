// Package pulumiside runs a batch of cases under the Pulumi CLI, with the program and the bridges in
// this process.
package pulumiside

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
)

// Side implements trace.Side.
type Side struct {
	stack     *pulumicli.Stack
	newServer func(bridge.Package) bridge.Server
	savedPlan bool

	checkpoint checkpoint
	// stored has the state's entries by the case or the provider that owns them.
	stored    map[owner][]json.RawMessage
	addresses sync.Map // Terraform's, by "token::name"
	shapes    sync.Map // of func() (*shape.Package, error), by *bridge.Package
}

// New returns a side that runs in the empty folder dir. With savedPlan, each update is bound by
// its preview. The caller must call Close.
func New(dir string, newServer func(bridge.Package) bridge.Server, savedPlan bool) (*Side, error) {
	stack, err := pulumicli.New(dir)
	if err != nil {
		return nil, err
	}
	// Writing the state after each operation takes time in the square of the batch's size.
	stack.Env = append(stack.Env, "PULUMI_EXPERIMENTAL=true", "PULUMI_SKIP_CHECKPOINTS=true")
	s := &Side{stack: stack, newServer: newServer, savedPlan: savedPlan, stored: map[owner][]json.RawMessage{}}
	if err := stack.WriteProgram(""); err != nil {
		stack.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the stack.
func (s *Side) Close() { s.stack.Close() }

func (s *Side) planPath() string { return filepath.Join(s.stack.Dir, "plan.json") }

// Plan implements trace.Side.
func (s *Side) Plan(_ context.Context, run trace.Run) (trace.Phases, error) {
	if s.savedPlan {
		return s.command(run, planning, "preview", "--save-plan", s.planPath())
	}
	return s.command(run, planning, "preview")
}

// Replan implements trace.Side.
func (s *Side) Replan(_ context.Context, run trace.Run) (trace.Phases, error) {
	return s.command(run, replanning, "preview")
}

// Apply implements trace.Side.
func (s *Side) Apply(_ context.Context, run trace.Run) (trace.Phases, error) {
	args := []string{"up", "--skip-preview", "--continue-on-error"}
	if s.savedPlan {
		if err := s.narrowPlan(run); err != nil {
			return nil, err
		}
		args = append(args, "--plan", s.planPath())
	}
	return s.change(run, applying, args...)
}

// Refresh implements trace.Side.
func (s *Side) Refresh(_ context.Context, run trace.Run) (trace.Phases, error) {
	return s.change(run, refreshing, "refresh", "--skip-preview")
}

func (s *Side) change(run trace.Run, m mode, args ...string) (trace.Phases, error) {
	phases, err := s.command(run, m, args...)
	if err != nil {
		return phases, err
	}
	return phases, s.Keep(run)
}

func (s *Side) shapesOf(a *trace.Actor, step int) (*shape.Package, error) {
	pkg := a.Steps[step].Package
	load, _ := s.shapes.LoadOrStore(pkg, sync.OnceValues(func() (*shape.Package, error) {
		return ShapesOf(pkg, a.Schemas[pkg].Catalog)
	}))
	return load.(func() (*shape.Package, error))()
}

func (s *Side) shapeOf(a *trace.Actor, step int, typeName string) (*shape.Shape, error) {
	shapes, err := s.shapesOf(a, step)
	if err != nil {
		return nil, err
	}
	return ShapeOf(shapes, shape.Resource, typeName)
}

// ShapesOf returns the names that a program must use for a package.
func ShapesOf(pkg *bridge.Package, catalog seam.Catalog) (*shape.Package, error) {
	locked, err := lock.Parse(pkg.Lock)
	if err != nil {
		return nil, err
	}
	return shape.NewPackage(catalog, shape.Rules{
		Name: pkg.Name, Prefix: pkg.Prefix, Modules: pkg.Modules, Config: pkg.Config, Resources: pkg.Resources, Lock: locked,
		Functions: map[shape.Kind]map[string]override.Function{
			shape.DataSource: pkg.DataSources, shape.Ephemeral: pkg.Ephemerals, shape.Function: pkg.Functions,
			shape.Action: pkg.Actions, shape.List: pkg.Lists,
		},
	})
}

// ShapeOf finds a type by its name in Terraform.
func ShapeOf(shapes *shape.Package, kind shape.Kind, typeName string) (*shape.Shape, error) {
	types := shapes.Types(kind)
	i := slices.IndexFunc(types, func(t *shape.Type) bool { return t.Name == typeName })
	if i < 0 {
		return nil, fmt.Errorf("the package %s has no %s type %s", shapes.Rules.Name, kind, typeName)
	}
	return types[i].Shape()
}

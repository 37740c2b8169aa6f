package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"golang.org/x/sync/errgroup"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

type converted = handover.Message[handover.Resource]

// convert returns all that the engine is to import.
func (m *move) convert(ctx context.Context) (resources []*pcl.Resource, _ error) {
	all, err := m.convertObjects(ctx, handover.Object{})
	if err != nil {
		return nil, err
	}
	names, providers := variables{}, map[address.Provider]string{}
	for i, o := range m.objects {
		pkg := m.serving[o.provider.Source]
		if _, met := providers[o.provider]; !met {
			explicit, err := m.convertProvider(ctx, pkg, o.provider)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", o.provider, err)
			}
			if explicit != nil {
				explicit.Name = names.next(explicit.GetLogicalName(), pkg.release.Name+" provider")
				resources = append(resources, &pcl.Resource{ResourceImport: explicit, Package: pkg.release.Name})
			}
			providers[o.provider] = explicit.GetName()
		}
		r, found := pkg.newImport(all[i].Body.Token, o.address.PulumiName()), all[i].Body
		_, typeName := shape.SplitToken(found.Token)
		r.Name, r.Provider = names.next(r.GetLogicalName(), typeName), providers[o.provider]
		r.Id, r.Inputs, r.Outputs = found.ID, all[i].Inputs, all[i].Outputs
		o.resource = &pcl.Resource{
			ResourceImport: r, Package: pkg.release.Name, Kept: found.Kept, Ignored: found.Ignored,
			CreatesFirst: o.instance.CreateBeforeDestroy, Protected: slices.Contains(o.block.Rules, preventDestroy),
		}
		resources, o.arguments = append(resources, o.resource), found.Arguments
		m.noteObject(o, found)
	}
	return resources, nil
}

func (m *move) noteObject(o *object, found handover.Resource) {
	if len(found.Missing) > 0 {
		m.notes.add(lacking, "%s: the write-only %s; put it in the program before the next change", o.static, strings.Join(found.Missing, ", "))
	}
	for _, note := range found.Notes {
		m.notes.add(toCheck, "%s: %s", o.address, note)
	}
}

// convertObjects asks about each object, with the rest of the request taken from like.
func (m *move) convertObjects(ctx context.Context, like handover.Object) ([]converted, error) {
	return forEach(m.objects, func(o *object) (converted, error) {
		request := like
		request.Type, request.Instance, request.Arguments = o.address.Type, o.instance, o.block.Arguments
		request.Ignored = o.block.Ignored
		answer, err := plugin.Call[handover.Resource](ctx, m.serving[o.provider.Source].Plugin, handover.ToPulumi,
			handover.Message[handover.Object]{Body: request})
		if err != nil {
			err = fmt.Errorf("%s: %w", o.address, err)
		}
		return answer, err
	})
}

const (
	callsAtOnce = 8
	errorsShown = 10
)

// forEach makes several calls at once, and returns the results and the first errors in order.
func forEach[In, Out any](all []In, call func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(all)), make([]error, len(all))
	var group errgroup.Group
	group.SetLimit(callsAtOnce)
	for i, each := range all {
		group.Go(func() error {
			results[i], errs[i] = call(each)
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return results, nil
	}
	if errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil }); len(errs) > errorsShown {
		errs = append(errs[:errorsShown], fmt.Errorf("and %d more", len(errs)-errorsShown))
	}
	return nil, errors.Join(errs...)
}

func (pkg *servingPackage) newImport(token, name string) *pulumirpc.ResourceImport {
	r := &pulumirpc.ResourceImport{Type: token, LogicalName: name, Version: pkg.release.Version, PluginDownloadURL: pkg.release.PluginDownloadURL}
	if p := pkg.release.Parameterization; p != nil {
		r.Parameterization = &pulumirpc.ResourceParameterization{PluginName: p.BaseProvider.Name, PluginVersion: p.BaseProvider.Version, Value: p.Parameter}
	}
	return r
}

// variables are the names that the generated program has so far.
type variables map[string]bool

var word = regexp.MustCompile(`[A-Za-z0-9]+`)

// next returns a name that every language takes. It ends with the type, which keeps it from the languages' own words.
// Names differ in more than their case, as some generators change that.
func (taken variables) next(pulumiName, typeName string) string {
	var name string
	for _, w := range word.FindAllString(strings.ReplaceAll(pulumiName, "module.", "")+" "+typeName, -1) {
		name += strings.ToUpper(w[:1]) + w[1:]
	}
	if name = strings.ToLower(name[:1]) + name[1:]; name[0] <= '9' {
		name = "r" + name
	}
	unique := name
	for n := 2; taken[strings.ToLower(unique)]; n++ {
		unique = name + strconv.Itoa(n)
	}
	taken[strings.ToLower(unique)] = true
	return unique
}

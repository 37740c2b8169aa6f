// Package diag holds the errors and warnings of a provider, and of Terraform's checks of one, in Terraform's
// names. Nothing here is fit to show yet: a provider's words may quote secrets.
package diag

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Diagnostic is an error or a warning about a resource. A provider's may quote secrets.
type Diagnostic struct {
	Summary, Detail string
	// Path is the attribute concerned, or empty. It stops at a set if the provider gave it.
	Path tfvalue.Path
	// Own says that the words are planbridge's, and not a provider's or a hook's.
	Own bool
}

// Diagnostics are the errors of one step.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		parts := []string{d.Path.String(), d.Summary, d.Detail}
		lines[i] = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
	}
	return strings.Join(lines, "\n")
}

// Of returns any error as diagnostics.
func Of(err error) Diagnostics {
	if err == nil {
		return nil
	}
	if ds, ok := errors.AsType[Diagnostics](err); ok {
		return ds
	}
	return Diagnostics{{Summary: err.Error(), Own: !IsForeign(err)}}
}

type foreignError struct{ error }

func (e foreignError) Unwrap() error { return e.error }

// Foreign marks an error, unless nil, whose words are a provider's or a hook's, and so may quote any value.
func Foreign(err error) error {
	if err == nil {
		return nil
	}
	return foreignError{err}
}

// IsForeign reports whether an error holds one that Foreign has marked.
func IsForeign(err error) bool { return errors.As(err, new(foreignError)) }

// Join keeps every diagnostic of its errors, which errors.Join would hide from Of.
func Join(errs ...error) error {
	var all Diagnostics
	for _, err := range errs {
		all = append(all, Of(err)...)
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

type warnKey struct{}

// WithWarnings returns a context whose steps hand their warnings to warn. Without one they are dropped.
func WithWarnings(ctx context.Context, warn func(Diagnostic)) context.Context {
	return context.WithValue(ctx, warnKey{}, warn)
}

// Warn hands a warning to the function of WithWarnings.
func Warn(ctx context.Context, d Diagnostic) {
	if to, ok := ctx.Value(warnKey{}).(func(Diagnostic)); ok {
		to(d)
	}
}

// Report passes on a response's warnings and returns its errors.
func Report(ctx context.Context, diagnostics []*tfprotov6.Diagnostic) error {
	var errs []error
	for _, d := range diagnostics {
		if d == nil {
			continue
		}
		converted := Diagnostic{Summary: d.Summary, Detail: d.Detail, Path: PathOf(d.Attribute)}
		if d.Severity == tfprotov6.DiagnosticSeverityWarning {
			Warn(ctx, converted)
		} else {
			errs = append(errs, Diagnostics{converted})
		}
	}
	return Join(errs...)
}

// PathOf returns a path of the protocol's, up to the first element of a set.
func PathOf(attribute *tftypes.AttributePath) tfvalue.Path {
	var path tfvalue.Path
	for _, step := range attribute.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			path = path.Key(string(step))
		case tftypes.ElementKeyString:
			path = path.Key(string(step))
		case tftypes.ElementKeyInt:
			path = path.Index(int(step))
		default:
			return path
		}
	}
	return path
}

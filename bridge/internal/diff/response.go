package diff

import (
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

var replacing = map[pulumirpc.PropertyDiff_Kind]pulumirpc.PropertyDiff_Kind{
	kindAdd:    pulumirpc.PropertyDiff_ADD_REPLACE,
	kindDelete: pulumirpc.PropertyDiff_DELETE_REPLACE,
	kindUpdate: pulumirpc.PropertyDiff_UPDATE_REPLACE,
}

// None returns the answer for a resource that does not change.
func None() *pulumirpc.DiffResponse {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true}
}

// Response returns the answer for a resource that changes.
func Response(entries []Entry) *pulumirpc.DiffResponse {
	resp := &pulumirpc.DiffResponse{
		Changes:         pulumirpc.DiffResponse_DIFF_SOME,
		HasDetailedDiff: true,
		DetailedDiff:    make(map[string]*pulumirpc.PropertyDiff, len(entries)),
	}
	for _, e := range entries {
		resp.Diffs = append(resp.Diffs, e.Path[0].Key)
		if e.Replaces {
			e.Kind, resp.Replaces = replacing[e.Kind], append(resp.Replaces, e.Path[0].Key)
		}
		// Beside the old outputs, the CLI would print all of a value that the program lacks as removed.
		resp.DetailedDiff[e.Path.String()] = &pulumirpc.PropertyDiff{Kind: e.Kind, InputDiff: e.unprinted && prop.IsNull(e.news)}
	}
	slices.Sort(resp.Diffs)
	slices.Sort(resp.Replaces)
	resp.Diffs, resp.Replaces = slices.Compact(resp.Diffs), slices.Compact(resp.Replaces)
	return resp
}

// Reason says which properties force a replacement, and is empty if none does.
func Reason(entries []Entry) string {
	const most = 5
	var paths []string
	for _, e := range entries {
		if e.Replaces {
			paths = append(paths, e.Path.String())
		}
	}
	switch {
	case len(paths) == 0:
		return ""
	case len(paths) > most:
		paths = append(paths[:most], fmt.Sprintf("and %d more", len(paths)-most))
	}
	return strings.Join(paths, ", ") + " cannot change in place"
}

// Uncertain reports whether each change that forces a replacement is to a value that is not known yet.
func Uncertain(entries []Entry) bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return e.Replaces }) &&
		!slices.ContainsFunc(entries, func(e Entry) bool { return e.Replaces && !prop.IsUnknown(prop.Plain(e.news)) })
}

// Between returns the entry of a property whose two values are known to differ.
func Between(path prop.Path, old, next *structpb.Value) Entry {
	switch {
	case prop.IsNull(old):
		return Entry{Path: path, Kind: kindAdd}
	case prop.IsNull(next):
		return Entry{Path: path, Kind: kindDelete}
	}
	return Entry{Path: path, Kind: kindUpdate}
}

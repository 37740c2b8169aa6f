// Package importinputs works out a program's inputs from an object's state, for imports and refreshes.
//
// # Imports
//
// An import gives the fewest inputs that are valid, plan no change, and would create the same object again. Where
// no inputs do all three, the earlier aims win. They are found by validating and planning, so no knowledge of
// defaults or conflicts is needed, and nothing is applied. A get with no lookup values does the same, since the
// engine's request is the same.
//
// At any depth, the inputs leave out a value that only the provider can set, and one that the plan of a create
// foretells, such as a default. They keep:
//
//   - a value that the service chooses when a program does not, unless its field is deprecated or the plan of a
//     create refuses it;
//   - a value that only a create reads, and one other than the field's Env variable would give;
//   - a name that is the ID or a step of a path such as an ARN, or that could have been generated;
//   - false, 0 or an empty value, only where leaving it out could change the object or its replacement;
//   - one of two fields that conflict: a name before its prefix, and a deprecated or computed one last.
//
// A required collection with no value gets an empty one. If it is flattened it has nothing to show, and the program
// must give it a value, or []. A required document with no value, such as the manifest of kubernetes_manifest, gets
// the computed document beside it, if the provider then plans that one to be the same. An integer past 2^53 is
// rounded, so the next preview shows it. Of a field's values among the elements of a block, only the six most
// common are tried, so a rare default can stay.
//
// Most imports take two to four plans, however many fields are set: a create that shows the defaults, one that shows
// what the service chose, and the update and the create of the result. A field gets trials of its own if it holds
// computed blocks, if it is part of a fault or of a change, or if those plans show nothing of it.
//
// # Refreshes
//
// A refresh changes an input only where the value changed and the stored inputs would change it back. A field that
// the program sets gets the new value, and stays secret if it was. One that the program leaves out is added if it
// is not computed and no longer has its default. Inside a block or a map, only the changed field or key changes. A
// new element of a collection of blocks has all its fields that are not empty. The same value in another form, or
// empty in place of null, is no change, and an asset is never rewritten.
package importinputs

// Package pending remembers objects that an engine may not have recorded, as when it died during a create.
//
// A record is one JSON file in planbridge/pending under PULUMI_HOME, synced to disk and renamed into place. When
// its engine dies, the plugin writes one for each create that finishes later, each that it had already reported in
// that run, and each object whose ID an update changed. If the folder cannot be written, the first create of a run
// warns.
//
// While a record is there, a create of that URN fails, in a preview too, and a replacement fails before it deletes
// anything. A refresh discards the record of an object that the stack holds, and so does an update that plans or
// deletes it.
//
// Stacks in different backends can have the same URNs and IDs, so only the stack that made an object discards its
// record. The owner is a digest of the ID of that stack's provider resource. For a type with no ID, the record also
// has a keyed digest of the outputs that are not secret. A record that may name a held object but does not match in
// this way stays, with a warning. One with no owner, from a CLI such as 3.125.0 that does not send that ID, matches
// by its ID.
package pending

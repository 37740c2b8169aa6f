// Package state stores a Terraform object in Pulumi's outputs, and rebuilds it exactly.
//
// The visible outputs hold each value once, under Pulumi's names, so an edit with `pulumi state edit` takes effect.
// One hidden output, the envelope, records what those outputs cannot give back:
//
//	"givenName": "rex",
//	"collar": null,
//	"toys": [{"toyKind": "ball"}],
//	"__planbridge": {
//	  "v": 1,
//	  "type": "pet_dog",
//	  "layout": "{\"collar\":{\"t\":\"fo\"},\"toys\":{\"n\":\"toy\",\"t\":\"lo\",\"f\":{}}}",
//	  "seal": "pet:index/dog:Dog 4 3 CHECKSUM"
//	}
//
// Here the layout says that collar is a flattened list of objects, and that toys is the attribute toy, a list of
// objects. The state is rebuilt with no help from today's schema, so a release that renames, flattens or retypes a
// property hands its upgrader the old state as it was written. The same state always gives the same outputs. State
// of a newer envelope, schema or identity version is refused. Programs read the stored outputs, so a new name or
// flattening takes an update, which only stores them anew.
//
// # The envelope
//
//	v        its version: 1, or 2 if an output is folded or packed
//	type     the Terraform type
//	schema   the resource's schema version; absent if 0
//	tainted  true after a create that failed; otherwise absent
//	private  private data that holds only SDKv2's timeouts and version
//	layout   JSON, see below; absent if every property has the obvious name and form
//	secret   JSON, encrypted, see below; absent if empty
//	seal     the Pulumi token, the number of outputs, the number that are not null, and a checksum of
//	         these, of the readable keys and of the length of secret; absent in the first release's state
//
// The engine can make an output secret without telling the provider. So every key but secret holds structure only:
// no value, no hash of one, and no map key.
//
// The layout maps a property's name to an entry, which covers all of that property's occurrences:
//
//	n  the Terraform name, if it is not the property's name in snake_case
//	t  a letter for each level of the type, outermost first: l list or set, f flattened list or set,
//	   m map, o object, t tuple, d dynamic. Primitives and plain lists of them have none.
//	f  the entries of the object at the end of t
//	m  the entries of the tuple at the end of t
//	z  a letter for each flattened list that shows as null, in order: e empty, n null, 1 one null
//	   element. The last letter repeats, and with none they are all empty.
//	h  true for a null attribute that is no output, such as SDKv2's timeouts
//
// The secret part has:
//
//	private                    the provider's private data, in base64
//	identity, identityVersion  the resource's identity
//	numbers                    by path, each number that a 64-bit float cannot hold. The output shows it
//	                           rounded, and editing the output discards it.
//	overflow                   by path, the elements after the first of a flattened list
//	types                      by path, the type of a dynamic value that does not imply its own
//	packed                     by Terraform name, the gzipped JSON of an attribute that cannot be an output
//
// A dynamic value inside another is stored as in Terraform, with the type of what is really there.
//
// # Deep and large outputs
//
// The engine takes about 3,300 levels and 400 MiB in one answer, and no output may keep an object from being
// recorded or destroyed. So the stored form changes. An output that shows as null gets a warning.
//
//   - Below 1,000 levels, the rest of a dynamic value is folded into JSON text. The provider gets all of it back.
//   - A value deeper than Go's JSON decoder reads, about 5,000 levels, is null. Terraform cannot take it either.
//   - If outputs and inputs have more than 399 MiB together, the largest attributes are packed into the envelope
//     and show as null. The provider gets them back. If that is not enough they are dropped, computed ones first.
//   - A value that holds the engine's own marker for an unknown, a secret or an asset is packed in the same way.
//
// # Damaged state
//
// State is refused if a key of the envelope is missing or changed, or an output that had a value is missing. Once
// the seal is removed, only damage that leaves the state at odds with itself is found. With a null or empty id, an
// SDKv2 resource is refused, and any other gets the Pulumi ID if its id is computed or required. State of another
// Terraform type that once had the token is refused too, unless the author lists the token in the new type's
// Aliases.
//
// # Inputs and IDs
//
// The engine stores the program's inputs, with Sensitive and write-only ones secret. Their key __defaults lists the
// names that the bridge generated. The SDK's own defaults are never added.
//
// The Pulumi ID is the id attribute, or what the IDFrom override names. A resource with no such attribute, or a
// Sensitive one, has the ID "missing ID". The provider always gets the id output, which may be newer than the
// Pulumi ID.
//
// # State of pulumi-terraform-bridge
//
// Outputs with no envelope are read as that bridge's, and stay so until the next update or refresh.
//
//   - __pulumi_raw_state_delta gives the Terraform state back exactly. Without it, or for a part that was added by
//     hand, plural and flattened names are undone by the schema. For an older version of an embedded SDKv2
//     resource, that is the Type of its StateUpgrader.
//   - __meta gives the schema version and the private data. Without it the version is 0, which that bridge leaves
//     out.
//   - With no delta, no __meta and no __defaults, as from an import file, the version is taken as 0 only if the
//     state does not fit today's schema, the upgraders change no stored value, or the inputs have a value that they
//     produce. Otherwise the state is refused, with the __meta to add.
//   - It stores no identity, so the object is read for one before a plan.
//   - Of the __defaults in its inputs, a generated name stays and the SDK's defaults are dropped.
//   - An asset in its outputs has no change while its hash is the same.
//   - Provider settings that it stored as JSON in strings are decoded, with their secrets.
package state

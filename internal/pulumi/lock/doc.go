// Package lock records the tokens, names and flattening that a release gave its users, so that later
// releases keep them.
//
// The file has a section for each type, and in it a line for each field: its attribute, its property name, its
// type, its use and whether it is secret. A line that starts with @ opens an object type.
//
//	[resource pet_dog pet:index/dog:Dog behaviour]
//	collar collar one<@DogCollar> optional
//	name name string optional +autoname
//	pin pin string optional secret
//	@DogCollar
//	  charm charms list<string> optional
//	! name replaces
//	! pin default=secret
//
// A heading starts with provider, resource, data, ephemeral, function, action or list. A list's section has the fields of
// its query, and its resource's token.
//
// Under a heading with "behaviour", each line with ! records a ForceNew or a Default. Only embedded SDKv2 code
// shows those, and no schema shows the value of a DefaultFunc. A secret field's default is not written out.
//
// A word with +, and the section [language], were carried over by `lock --from`. They act as overrides, and stay
// until the author deletes them. They hold former tokens, generated names, top-level defaults, secrets, integers,
// outputs that are always there, C# names, positional functions and the SDKs' settings. A schema does not say which
// names are generated: one shows as an input that is optional although the upstream requires it, or as an output
// that is always there although the upstream does not compute it. A computed name goes with the majority of the
// others.
//
// A lock whose first comment does not say that it "fits new names" is from before `lock --check` refused new names
// that break an SDK. Such names may have been released, so its next version keeps them.
package lock

// Package secrecy is the one owner of what is secret.
//
// Mark decides which parts of a provider's answer are stored encrypted, and MarkInputs which inputs are.
// A Redactor keeps the same secrets out of messages. All three err towards hiding: a secret is found in
// the common encodings, also in one inside another, wherever the provider has put it.
//
// # When an output is secret
//
//   - Its field is Sensitive or has the Secret override, at any depth.
//   - The input at its path is secret. A set's elements have no positions, so what is secret in one is secret in
//     all.
//   - It was secret, until an update gives that very value in the clear. A refresh never makes a value readable.
//   - It holds a secret input, a secret setting or a secret field of the same object.
//   - It is new and holds a former secret of the object, such as the previous password.
//   - It is a key of a secret map, or a map that has one. A key that the program also gives in the clear does not
//     count.
//   - It comes from an ephemeral resource, or from a provider function that was given a secret.
//
// # How a secret is found
//
// A secret of four bytes or more is found inside other text, also trimmed or decoded from base64. It is found in up
// to four of these encodings inside each other: the backslash escapes of JSON and Go; the percent escapes of URLs,
// and + for a space; the entities of XML and HTML; base64 in either alphabet, and hex, from any position and across
// line breaks. A hash, a short part and a compressed copy are not found.
//
// # What is masked in messages
//
//   - Every secret string and number that the provider instance was given or has returned, each of its lines, and
//     the keys of secret maps.
//   - A secret setting that an SDKv2 provider takes from its environment by a DefaultFunc.
//   - A secret shorter than four bytes, as a whole word, in what a provider or a hook says about its own
//     resource. Not in planbridge's own sentences, where a mask would give it away. A provider's fixed words cannot
//     be told from a quoted value, so a mask there still can.
//   - Any setting's value in an error of the provider's configuration, since the engine does not say there which
//     are secret.
//   - Any argument of four bytes or more in a function's errors and warnings, and in an embedded provider's tflog
//     lines for it, since programs unwrap secrets before they call a function. It shows as [argument NAME].
//
// What an embedded provider writes to os.Stdout or os.Stderr is masked too, also through loggers that took those
// files earlier and child processes that are given them. Descriptor 2 itself stays the engine's, so that a crash
// arrives whole. So the message of a panic in the provider's own goroutine is not masked, nor what C code or
// println writes there. A provider that calls os.Exit can lose its last lines.
//
// Package enginelog holds back log lines until the secrets that a call has made are known.
package secrecy

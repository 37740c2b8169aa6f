// Package enginelog sends messages to the Pulumi engine, with secrets masked.
//
// A provider can log a secret before it returns it. So a call's warnings wait for its result, and are masked with
// what that holds. Log lines wait too, but only for calls on a type that has secret fields:
//
//   - An embedded provider's tflog line, or its log line on the goroutine of a create, update or delete, waits for
//     that call alone.
//   - An executable's tflog line waits for the calls on the type that it names.
//   - Any other line waits for all such calls that are running, or for its own if that can be told.
//
// After 5 seconds of waiting, a line's outline is sent: "(early) Waiting for … with key …". An outline keeps only
// plain words of up to 11 letters and numbers of up to three digits. It is a debug line unless TF_LOG is INFO,
// DEBUG or TRACE, and the whole line follows when the call ends. Once 16 MB wait for one call, further lines are
// sent only as outlines. Two kinds of new secret can still show: one made of plain words, in an outline, and one
// that another call logs before the call that made it has returned.
//
// Debug lines wait up to 20 ms and share their calls to the engine. With TF_LOG at INFO, DEBUG or TRACE, each is
// sent as soon as it waits for no call, which helps before a crash.
package enginelog

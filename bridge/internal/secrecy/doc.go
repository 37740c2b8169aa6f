// Package secrecy is the one owner of what is secret.
//
// Mark decides which parts of a provider's answer are stored encrypted, and MarkInputs which inputs are.
// A Redactor keeps the same secrets out of messages. All three err towards hiding: a secret is found in
// the common encodings, also in one inside another, wherever the provider has put it.
package secrecy

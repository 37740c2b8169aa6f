// Package generated cross-tests the cases that package casegen draws. With no flags it runs CI's sample. The flag
// -seeds takes seeds and ranges, such as 7,20-29, and the totals are logged after each batch, so a long run can be
// resumed or split. Terraform's apply takes time in the square of -batch. Without -replan only a case's last step
// is planned again after its apply.
//
// A failing case is rerun alone, shrunk for as long as it differs in the same place, and printed as Go. That takes
// minutes. Paste the result into found_test.go, since a change to the generator moves the seeds.
//
// A case is cut short where an intended difference leaves the two sides with different objects. A run fails if that
// happens to more than three cases plus one in 20, or to more than three graphs plus one in 15.
//
// A case that differs counts as random, and proves nothing, if Terraform alone gets other answers from the provider
// in one of 24 repeats. SDKv2 does that when two elements of a set have one hash. More than two such cases, plus
// one in 500, fail the run.
package generated

// Package crosstest holds the tests that the author of the files provider would write. They use only
// planbridge's public packages, so they can be copied into any module.
package crosstest

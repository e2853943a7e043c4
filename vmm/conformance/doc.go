// Package conformance holds the tests that every back end passes. They run on
// the one that package sandboxtest selects, and need sh, coreutils and python3
// in the sandbox.
package conformance

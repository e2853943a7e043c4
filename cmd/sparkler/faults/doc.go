// Package faults holds the tests that kill and cut off a real server and its
// workers while students work. Each test runs as the first process of its own
// user, PID, mount and network namespaces, so it needs no root, and can neither
// signal nor reach anything that it did not start.
package faults

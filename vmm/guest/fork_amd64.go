package guest

import "golang.org/x/sys/unix"

// sharedMemory spares the copy of the agent's page tables and the faults that
// follow it, which are a third of a process's cost. It needs a child that uses no stack.
const sharedMemory = unix.CLONE_VM

// clone returns in the parent alone, with the child's id or an error number below zero.
func clone(c *child) int

// Package guest is the agent: PID 1 of every sandbox, in the jail and in a
// microVM alike. It stores files and runs processes under limits, and leaves
// what to run, and what the outcome means, to the host.
//
// A process starts in two steps. A slot, made ahead of need, holds its cgroup
// and its PID, mount and IPC namespaces, with a small init as their first
// process. A request then releases the slot with a command, limits and streams.
// The program has the agent's user id but none of its capabilities, and cannot
// name the agent from inside its namespaces.
//
// A standby goes one step further: its program already runs in the slot, and
// waits for the request. A warm parent is a standby that forks one for each request.
//
// The agent must stay static, so nothing here imports net or os/user.
package guest

package pool

// DefaultBudget is half of the host's memory, or of its container's, in bytes.
func DefaultBudget() int64 { return hostMemory() / 2 }

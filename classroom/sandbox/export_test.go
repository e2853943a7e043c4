package sandbox

// MaxJournal is the room for output that has not been read.
const MaxJournal = maxJournal

// LosePatience has a followed execution give up on its reader now.
func (e *Execution) LosePatience() {
	e.output.mu.Lock()
	defer e.output.mu.Unlock()
	e.output.away.Reset(0)
}

// Held is the memory that the execution's output takes.
func (e *Execution) Held() int64 { return e.output.held() }

package grader

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"sync"
)

// memoBytes is about half of what a memo holds at most.
const memoBytes = 16 << 20

type memoKey [sha256.Size]byte

// keyOf identifies plain values.
func keyOf(parts ...any) (key memoKey) {
	hash := sha256.New()
	// Only NaN fails to encode, which no exercise holds.
	_ = json.NewEncoder(hash).Encode(parts)
	return memoKey(hash.Sum(nil))
}

// memo keeps what was used lately, and may forget anything. The zero value is empty.
type memo[T any] struct {
	mu         sync.Mutex
	young, old map[memoKey]memoed[T]
	size       int // of young
	room       int // in place of memoBytes, unless it is 0
}

type memoed[T any] struct {
	value T
	size  int
}

func (m *memo[T]) get(key memoKey) (T, bool) {
	m.mu.Lock()
	kept, isYoung := m.young[key]
	older, isOld := m.old[key]
	m.mu.Unlock()
	if isYoung || !isOld {
		return kept.value, isYoung
	}
	m.put(key, older.value, older.size)
	return older.value, true
}

func (m *memo[T]) put(key memoKey, value T, size int) {
	const overhead = 256
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.size += size + overhead; m.young == nil || m.size > cmp.Or(m.room, memoBytes) {
		m.young, m.old, m.size = map[memoKey]memoed[T]{}, m.young, size+overhead
	}
	m.young[key] = memoed[T]{value, size}
}

package guest

import (
	"encoding/binary"
	"fmt"
	"unsafe"
)

// A new process confines itself with system calls that the agent has laid out
// beforehand, because it cannot run Go: it is a bare clone of the agent, or a
// child of a warm parent.

const wordSize = 8

// step is a system call's number and its five arguments.
type step [6]uintptr

// steps is a list of system calls. An argument is a number or a place.
type steps [][]any

func (s *steps) call(number int, args ...any) { *s = append(*s, append([]any{number}, args...)) }

// script holds lists of steps and the data that they point to, in one block
// that can be put at any address.
type script struct {
	words    []uintptr
	pointers []int // the words that hold a place
}

// place is the offset of something in a script, in bytes.
type place uintptr

func (s *script) end() place { return place(len(s.words) * wordSize) }

// bytes stores data and at least one zero after it.
func (s *script) bytes(data []byte) place {
	at := s.end()
	s.words = append(s.words, make([]uintptr, len(data)/wordSize+1)...)
	copy(s.image()[at:], data)
	return at
}

func (s *script) text(text string) place { return s.bytes([]byte(text)) }

// value stores a structure of fixed size.
func (s *script) value(v any) place {
	data, _ := binary.Append(nil, binary.NativeEndian, v) // fails only on a type of no fixed size
	return s.bytes(data)
}

// list stores a word for each number or place.
func (s *script) list(values ...any) place {
	at := s.end()
	for _, value := range values {
		var word uintptr
		switch v := value.(type) {
		case place:
			word, s.pointers = uintptr(v), append(s.pointers, len(s.words))
		case int:
			word = uintptr(v)
		case uint64:
			word = uintptr(v)
		case uintptr:
			word = v
		default:
			panic(fmt.Sprintf("a script cannot hold a %T", value))
		}
		s.words = append(s.words, word)
	}
	return at
}

// texts stores a list of strings as execve takes it.
func (s *script) texts(texts []string) place {
	var places []any
	for _, text := range texts {
		places = append(places, s.text(text))
	}
	return s.list(append(places, 0)...)
}

func (s *script) steps(list steps) place {
	at := s.end()
	for _, call := range list {
		s.list(call...)
		s.words = append(s.words, make([]uintptr, len(step{})-len(call))...)
	}
	return at
}

// link makes the script right for the given address. Nothing may be added afterwards.
func (s *script) link(address uintptr) {
	for _, i := range s.pointers {
		s.words[i] += address
	}
}

func (s *script) image() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s.words))), len(s.words)*wordSize)
}

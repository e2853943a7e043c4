package bench

import (
	_ "embed"
	"math/rand/v2"
	"sort"
	"strings"
	"time"
)

const (
	keyEvery  = time.Second / 5
	backspace = '\b'
	// typoEvery is how many keys pass, on average, before a wrong one is typed and deleted.
	typoEvery = 25
)

// program is what students type, over and over. Each line can be run once it is whole.
//
//go:embed program.txt
var program string

// slips are the changes to the program that some students make, so that the class has mistakes to group.
var slips = [][2]string{{"line.split()", "lines.split()"}, {"int(word)", "word"}, {"len(marks)", "0"}}

// script is all the keys of one student, decided beforehand: a slow server
// cannot slow the typing, and so hide its own delay.
type script struct {
	keys []rune
	// at is when each key is pressed, from the start of the class.
	at []time.Duration
}

func newScript(student int, length time.Duration) script {
	text := program
	if i := student % (2 * len(slips)); i < len(slips) {
		text = strings.Replace(text, slips[i][0], slips[i][1], 1)
	}
	return typing(student, text, length)
}

// typing is the text over and over, with typos, for so long.
func typing(student int, text string, length time.Duration) (s script) {
	random := rand.New(rand.NewPCG(uint64(student), 0))
	count := int(length / keyEvery)
	for len(s.keys) < count {
		for _, key := range text {
			if random.IntN(typoEvery) == 0 {
				s.keys = append(s.keys, 'a'+random.Int32N(26), backspace)
			}
			s.keys = append(s.keys, key)
		}
	}
	s.keys = s.keys[:count]
	for i := range count {
		s.at = append(s.at, time.Duration(i)*keyEvery+time.Duration(random.Int64N(int64(keyEvery))))
	}
	return s
}

// pressedBy counts the keys up to a time.
func (s script) pressedBy(t time.Duration) int {
	return sort.Search(len(s.at), func(i int) bool { return s.at[i] > t })
}

// text returns what the first keys add to the starter.
func (s script) text(keys int) string {
	var text []rune
	for _, key := range s.keys[:keys] {
		if key == backspace {
			text = text[:len(text)-1]
		} else {
			text = append(text, key)
		}
	}
	return string(text)
}

// notes are what a student in an exam types below their program, as comments, so that it runs at any moment.
var notes = []string{"Read both numbers from one line.", "Neither is negative, so the sum can’t be either.", "It fits in an int: I tried the largest."}

func newNotes(student int, comment string, length time.Duration) script {
	s := typing(student, comment+" "+strings.Join(notes, "\n"+comment+" ")+"\n", length)
	// The last line must not stop short of being a comment.
	for {
		text := s.text(len(s.keys))
		if last := text[strings.LastIndexByte(text, '\n')+1:]; last == "" || strings.HasPrefix(last, comment) {
			return s
		}
		s.keys, s.at = s.keys[:len(s.keys)-1], s.at[:len(s.at)-1]
	}
}

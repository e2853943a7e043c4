// Package pattern compiles the regular expressions that tests expect output to
// match. Most run in linear time. Those that look around or refer back need a
// backtracking engine, which is held to limits.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"time"

	"github.com/dlclark/regexp2"
)

const (
	maxBytes = 16 << 10
	// maxBacktracked is the longest text that a backtracking pattern can match.
	maxBacktracked = 256 << 10
	patience       = 2 * time.Second
)

// ErrTooSlow says nothing about the text: a quieter host might have finished.
var ErrTooSlow = errors.New("the pattern backtracks too much to be matched in time")

// Options say how an expression is read.
type Options struct {
	// Whole demands a match of all the text, and not of a part.
	Whole      bool
	IgnoreCase bool
	// Lines makes ^ and $ match at each line, and . match a line's end.
	Lines      bool
	JavaScript bool
}

// Pattern is a compiled expression.
type Pattern struct {
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// Compile reads an expression. Its error is safe to show.
func Compile(expression string, o Options) (*Pattern, error) {
	if len(expression) > maxBytes {
		return nil, fmt.Errorf("it is longer than %d KB", maxBytes>>10)
	}
	// Alone first, so that "a)|(b" cannot close the group that anchors it.
	p, err := compile(expression, o)
	if err != nil || !o.Whole {
		return p, err
	}
	return compile(`\A(?:`+expression+`)\z`, o)
}

func compile(expression string, o Options) (*Pattern, error) {
	if o.IgnoreCase {
		expression = "(?i)" + expression
	}
	if o.Lines {
		expression = "(?ms)" + expression
	}
	linear, err := regexp.Compile(expression)
	if err == nil {
		return &Pattern{linear: linear}, nil
	}
	dialect := regexp2.RegexOptions(regexp2.RE2)
	if o.JavaScript {
		dialect = regexp2.ECMAScript
	}
	if backtracking, err := regexp2.Compile(expression, dialect); err == nil {
		backtracking.MatchTimeout = patience
		return &Pattern{backtracking: backtracking}, nil
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, errors.New(fault.Code.String())
	}
	return nil, err
}

// Match reports whether text matches. Its only error is ErrTooSlow.
func (p *Pattern) Match(text string) (bool, error) {
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	if len(text) > maxBacktracked {
		return false, nil
	}
	matches, err := p.backtracking.MatchString(text)
	if err != nil {
		return false, ErrTooSlow
	}
	return matches, nil
}

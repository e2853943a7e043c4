package draft

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// changeSet is CodeMirror's ChangeSet: sections that cover a text from end to
// end. In JSON a number keeps that many units, and [n, lines...] replaces n
// units with the lines.
type changeSet []section

type section struct {
	length   int
	replaced bool
	insert   Text
}

func parseChanges(data json.RawMessage) (changeSet, error) {
	var parts []json.RawMessage
	if err := json.Unmarshal(data, &parts); err != nil || parts == nil {
		return nil, errors.New("the changes must be an array")
	}
	changes := make(changeSet, len(parts))
	for i, part := range parts {
		var err error
		if changes[i], err = parseSection(part); err != nil {
			return nil, fmt.Errorf("section %d of the changes: %w", i+1, err)
		}
	}
	return changes, nil
}

func parseSection(part json.RawMessage) (section, error) {
	if part[0] != '[' {
		length, err := parseLength(part)
		return section{length: length}, err
	}
	var fields []json.RawMessage
	if err := json.Unmarshal(part, &fields); err != nil || len(fields) == 0 {
		return section{}, errors.New("a replacement must start with a length")
	}
	length, err := parseLength(fields[0])
	if err != nil {
		return section{}, err
	}
	var insert Text
	for i, field := range fields[1:] {
		var line Text
		if err := line.UnmarshalJSON(field); err != nil {
			return section{}, err
		}
		// CodeMirror would take it, and count lines unlike an editor that
		// opens the same text afresh.
		if slices.Contains(line, '\n') {
			return section{}, errors.New("a line may not contain a line break")
		}
		if i > 0 {
			insert = append(insert, '\n')
		}
		insert = append(insert, line...)
	}
	return section{length: length, replaced: true, insert: insert}, nil
}

func parseLength(data json.RawMessage) (int, error) {
	// 31 bits, so that no sum of lengths overflows.
	length, err := strconv.ParseUint(string(data), 10, 31)
	if err != nil {
		return 0, errors.New("a length must be a whole number from 0 to 2147483647")
	}
	return int(length), nil
}

// apply returns the changed text and leaves the given one alone.
func (c changeSet) apply(text Text) (Text, error) {
	var covered, inserted int
	for _, s := range c {
		covered += s.length
		inserted += len(s.insert)
	}
	if covered != len(text) {
		return nil, fmt.Errorf("the changes are for a text of length %d, and the file has length %d", covered, len(text))
	}
	changed := make(Text, 0, len(text)+inserted)
	for _, s := range c {
		if s.replaced {
			changed = append(changed, s.insert...)
		} else {
			changed = append(changed, text[:s.length]...)
		}
		text = text[s.length:]
	}
	return changed, nil
}

// follow returns where a position is after the changes, as CodeMirror's mapPos
// does: it stays before text that is inserted at it or in its place.
func (c changeSet) follow(position int) int {
	var before, after int
	for _, s := range c {
		end := before + s.length
		switch {
		case !s.replaced && end > position:
			return after + position - before
		case !s.replaced:
			after += s.length
		case position == before || end > position:
			return after
		default:
			after += len(s.insert)
		}
		before = end
	}
	return after
}

// trace returns where the last replacement ends in the changed text, and the longest insert.
func (c changeSet) trace() (end, longest int) {
	position := 0
	for _, s := range c {
		if !s.replaced {
			position += s.length
			continue
		}
		position += len(s.insert)
		end, longest = position, max(longest, len(s.insert))
	}
	return end, longest
}

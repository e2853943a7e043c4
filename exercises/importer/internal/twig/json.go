package twig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

// json writes as PHP does, which escapes slashes and all but ASCII.
func (r *run) json(value any, depth int) string {
	if depth > maxDepth {
		fail("a value is nested more than %d deep", maxDepth)
	}
	r.spend(stepCost)
	switch v := value.(type) {
	case nil, undefined:
		return "null"
	case bool:
		return fmt.Sprint(v)
	case float64:
		return toText(v)
	case Late:
		return `"` + v.EscapedMark + `"`
	case string:
		var out strings.Builder
		for _, unit := range utf16.Encode([]rune(r.text(v))) {
			if i := strings.IndexRune("\"\\/\n\r\t", rune(unit)); i >= 0 {
				out.WriteString(`\` + `"\/nrt`[i:i+1])
			} else if unit < ' ' || unit > '~' {
				fmt.Fprintf(&out, `\u%04x`, unit)
			} else {
				out.WriteByte(byte(unit))
			}
		}
		return `"` + out.String() + `"`
	}
	_, isHash := value.(*Hash)
	keys, values := r.items(value)
	parts := make([]string, len(values))
	for i, item := range values {
		if parts[i] = r.json(item, depth+1); isHash {
			parts[i] = r.json(keys[i], depth+1) + ":" + parts[i]
		}
	}
	if isHash {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// ParseJSON reads a JSON object as values for a template.
func ParseJSON(text string) (*Hash, error) {
	in := json.NewDecoder(strings.NewReader(text))
	value, err := decode(in, 0)
	if err != nil {
		return nil, err
	}
	hash, isHash := value.(*Hash)
	if _, err := in.Token(); !isHash || !errors.Is(err, io.EOF) {
		return nil, errors.New("it is not one JSON object")
	}
	return hash, nil
}

func decode(in *json.Decoder, depth int) (any, error) {
	token, err := in.Token()
	open, opens := token.(json.Delim)
	if err != nil || !opens {
		return token, err
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	all := []any{}
	for in.More() {
		item, err := decode(in, depth+1)
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	if _, err = in.Token(); open == '{' {
		return NewHash(all...), err
	}
	return all, err
}

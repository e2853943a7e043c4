package exercises

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseJSON gives JSON the tree that parseYAML gives YAML, so that one set of
// rules reads both. The YAML parser will not do: it refuses JSON's surrogate
// pairs, and takes many mistakes in JSON for text.
func parseJSON(text string) (*yaml.Node, *Problem) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	p := jsonParser{data: []byte(text), line: 1, decoder: json.NewDecoder(strings.NewReader(text))}
	p.decoder.UseNumber()
	// Only a pass over the whole text reports offsets from its start.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(p.data, new(json.RawMessage))); ok {
		return nil, &Problem{Line: lineAt(p.data, max(int(syntax.Offset)-1, 0)), Message: explainJSON(text, syntax)}
	}
	root, err := p.value(0)
	if err != nil {
		return nil, &Problem{Line: p.line, Message: err.Error()}
	}
	return root, nil
}

func explainJSON(text string, syntax *json.SyntaxError) string {
	message := "is not valid JSON: " + syntax.Error()
	at := max(int(syntax.Offset)-1, 0)
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "/"):
		return message + "; JSON has no comments, but YAML does"
	case strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "'"):
		return `is not valid JSON: text takes straight double quotes (")`
	case strings.IndexAny(rest, "]}") == 0 && strings.HasSuffix(strings.TrimSpace(text[:at]), ","):
		return message + "; remove the comma before it"
	case strings.Contains(message, "beginning of value") && bareWord.MatchString(rest):
		return fmt.Sprintf("is not valid JSON: %s is no number, true, false or null; put text in double quotes", quote(bareWord.FindString(rest)))
	}
	return message
}

// bareWord is a value such as NaN, or Python's True and None.
var bareWord = regexp.MustCompile(`^\pL+`)

type jsonParser struct {
	data    []byte
	decoder *json.Decoder
	// line is the line that offset is on.
	offset, line int
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	if depth > maxJSONDepth {
		return nil, fmt.Errorf("is nested more than %d deep", maxJSONDepth)
	}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	end := int(p.decoder.InputOffset())
	p.line += bytes.Count(p.data[p.offset:end], []byte("\n"))
	p.offset = end

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token {
	case nil:
		node.Tag = jsonNull
		return node, nil
	case json.Delim('{'):
		node.Kind = yaml.MappingNode
	case json.Delim('['):
		node.Kind = yaml.SequenceNode
	default:
		node.Style, node.Value = yaml.DoubleQuotedStyle, fmt.Sprint(token)
		if _, isText := token.(string); !isText {
			node.Tag = jsonBare
		}
		return node, nil
	}
	for p.decoder.More() {
		child, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = p.decoder.Token()
	return node, err
}

// jsonNull tags a null in JSON, which, unlike the word in YAML, is not text.
const jsonNull = "json null"

// jsonBare tags a number, true or false, which is text to all but a function test.
const jsonBare = "json bare"

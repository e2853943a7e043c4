package notebook

import (
	"encoding/json"
	"slices"
)

// HasTag reports whether the cell's metadata lists a tag.
func (c Cell) HasTag(tag string) bool {
	var metadata struct{ Tags []string }
	return json.Unmarshal(c.metadata, &metadata) == nil && slices.Contains(metadata.Tags, tag)
}

// TaggedCode returns a code cell that has a tag, and the same for its id.
func TaggedCode(tag, source string) Cell {
	metadata, _ := json.Marshal(map[string][]string{"tags": {tag}}) // strings always encode
	return Cell{Type: Code, ID: tag, Source: source, metadata: metadata}
}

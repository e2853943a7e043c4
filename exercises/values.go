package exercises

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	maxArgs     = 200
	maxArgBytes = 64 * kb
)

// choice returns a value that must be one of known, or "" if there is none.
func choice[T ~string](f *fields, key string, known []T) T {
	word, given := f.word(key)
	if value := T(strings.ToLower(word)); !given || slices.Contains(known, value) {
		return value
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	f.fail(key, "%s must be one of %s, not %s", key, strings.Join(names, ", "), quote(word))
	return ""
}

// nested returns the keys under key. There are none if it is absent or at fault.
func (f *fields) nested(key string, known []string) *fields {
	if f.filled(key) {
		if keys := f.fields(f.values[key], key, known); keys != nil {
			return keys
		}
	}
	return &fields{reader: f.reader, line: f.line}
}

// texts returns a list of values. One value stands for a list of one.
func (f *fields) texts(key string, limit int) (list []string) {
	if f.filled(key) && f.values[key].Kind == yaml.ScalarNode {
		return []string{f.text(key)}
	}
	for _, item := range f.items(key, limit) {
		text, _ := f.scalar(resolve(item), "an item of "+key)
		list = append(list, text)
	}
	return list
}

func (f *fields) args() []string {
	args := f.texts("args", maxArgs)
	switch all := strings.Join(args, ""); {
	case len(args) == 1 && f.values["args"].Kind == yaml.ScalarNode && strings.ContainsAny(all, " \t\n"):
		f.fail("args", `args must be a list, such as [-n, 3, "two words"]`)
	case len(all) > maxArgBytes:
		f.fail("args", "args are too long: the limit is %s", formatSize(maxArgBytes))
	case strings.Contains(all, "\x00"):
		f.fail("args", "an argument cannot hold a zero byte")
	}
	return args
}

// namedFiles reads keys that are files' names, with their texts as values.
func (f *fields) namedFiles(key string) (files []File) {
	if !f.filled(key) {
		return nil
	}
	n := f.values[key]
	if n.Kind != yaml.MappingNode {
		f.fail(key, "%s must be files' names with their texts, such as {in.txt: hello}, not %s", key, kindOf(n))
		return nil
	}
	for pair := range slices.Chunk(n.Content[:min(len(n.Content), 2*(MaxFiles+1))], 2) {
		name, _ := f.scalar(resolve(pair[0]), "a file's name")
		text, _ := f.scalar(resolve(pair[1]), "the file "+quote(name))
		files = append(files, File{Name: name, Content: text})
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	if err := CheckFiles(files); err != nil && len(files) > 0 {
		f.fail(key, "%s: %s", key, err)
	}
	return files
}

// inline is keys with values, to be written on one line. It leaves out empty values.
type inline []string

func (k inline) String() string { return "{" + strings.Join(k, ", ") + "}" }

func (k *inline) text(key, value string) {
	if value != "" {
		*k = append(*k, key+": "+yamlText(value))
	}
}

func (k *inline) number(key string, value float64) {
	if value != 0 {
		*k = append(*k, key+": "+formatNumber(value))
	}
}

func (k *inline) flag(key string, set bool) {
	if set {
		*k = append(*k, key+": true")
	}
}

func (k *inline) list(key string, values []string) {
	if len(values) > 0 {
		*k = append(*k, key+": "+yamlList(values))
	}
}

func yamlList(values []string) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = yamlText(value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

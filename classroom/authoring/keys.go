package authoring

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Keys holds what is typed for some of the format's keys. An empty value takes the key's default.
type Keys map[string]string

// filled leaves out the keys that have no value.
func (k Keys) filled() Keys {
	maps.DeleteFunc(k, func(_, value string) bool { return value == "" })
	return k
}

// pick returns the named keys that are not blank, for the manifest.
func (k Keys) pick(names ...string) mapping {
	picked := mapping{}
	for _, name := range names {
		if strings.TrimSpace(k[name]) != "" {
			picked[name] = k[name]
		}
	}
	return picked
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// amount is number for a key in which zero means the default.
func amount[N int | float64](x N) string {
	if x == 0 {
		return ""
	}
	return number(float64(x))
}

func seconds(d time.Duration) string { return amount(float64(d.Milliseconds()) / 1000) }

func tick(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// mapping is keys with values that flow can write.
type mapping map[string]any

// flow writes a value as one line of YAML, in which all text is quoted.
func flow(value any) string {
	var items []string
	switch value := value.(type) {
	case []string:
		for _, item := range value {
			items = append(items, flow(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case mapping:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, flow(key)+": "+flow(value[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	// Every escape that Go writes for valid UTF-8 means the same in YAML.
	return strconv.Quote(fmt.Sprint(value))
}

var (
	// A backslash is itself unless it stands before a quote, so that a pattern or a path needs no doubling.
	wordPart = regexp.MustCompile(`'[^']*'|"(?:\\"|[^"])*"|\\['"]|[^\s'"]`)
	word     = regexp.MustCompile(`(?:` + wordPart.String() + `)+`)
)

// splitArguments reads a command line, such as one from Test.Arguments. Nothing in it is expanded.
func splitArguments(line string) (args []string, err error) {
	if strings.TrimSpace(word.ReplaceAllString(line, "")) != "" {
		return nil, errors.New("a quote in the arguments is not closed")
	}
	for _, typed := range word.FindAllString(line, -1) {
		args = append(args, wordPart.ReplaceAllStringFunc(typed, func(part string) string {
			switch part[0] {
			case '\'':
				return part[1 : len(part)-1]
			case '"':
				return strings.ReplaceAll(part[1:len(part)-1], `\"`, `"`)
			case '\\':
				return part[len(part)-1:]
			}
			return part
		}))
	}
	return args, nil
}

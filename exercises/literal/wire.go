package literal

import (
	"encoding/hex"
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// Encode writes a value as words that any language reads in a few lines. Each
// starts with its Kind's letter: then comes 0 or 1 for a Bool, a number in
// decimal, text in hex, or the count of the Items, which are the next words.
func Encode(v Value) string {
	var out strings.Builder
	encode(&out, v)
	return out.String()[1:]
}

func encode(out *strings.Builder, v Value) {
	out.Write([]byte{' ', byte(v.Kind)})
	switch v.Kind {
	case Null, Undefined:
	case Bool:
		out.WriteString(map[string]string{"false": "0", "true": "1"}[v.Text])
	case Int:
		out.WriteString(v.Text)
	case Float:
		out.WriteString(strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(strconv.FormatFloat(v.Float, 'g', -1, 64)))
	case String, Bytes, Other:
		out.WriteString(hex.EncodeToString([]byte(v.Text)))
	case List, Tuple, Set, Map:
		out.WriteString(strconv.Itoa(len(v.Items)))
		for _, item := range v.Items {
			encode(out, item)
		}
	}
}

var (
	errGarbled = errors.New("the value is garbled")
	decimal    = regexp.MustCompile(`^(0|-?[1-9]\d*)$`)
)

// Decode reads what Encode writes, and trusts none of it.
func Decode(text string) (Value, error) {
	v, err := decode(&text, 0)
	if err == nil && text != "" {
		err = errGarbled
	}
	return v, err
}

func decode(rest *string, depth int) (v Value, err error) {
	var word string
	if word, *rest, _ = strings.Cut(*rest, " "); word == "" || depth > 2*maxDepth {
		return v, errGarbled
	}
	v.Kind, word = Kind(word[0]), word[1:]
	switch v.Kind {
	case Null, Undefined:
	case Bool:
		v.Text = strconv.FormatBool(word == "1")
	case Int:
		if v.Text = word; len(word) > maxDigits {
			v = Value{Kind: Other, Text: "an integer of " + strconv.Itoa(len(word)) + " digits"}
		} else if !decimal.MatchString(word) {
			err = errGarbled
		}
	case Float:
		// C prints a sign on NaN.
		v.Float, err = strconv.ParseFloat(strings.Replace(word, "-nan", "nan", 1), 64)
	case String, Bytes, Other:
		var data []byte
		data, err = hex.DecodeString(word)
		v.Text = string(data)
	case List, Tuple, Set, Map:
		var count int
		if count, err = strconv.Atoi(word); count < 0 || v.Kind == Map && count%2 == 1 {
			err = errGarbled
		}
		for i := 0; i < count && err == nil; i++ {
			var item Value
			item, err = decode(rest, depth+1)
			v.Items = append(v.Items, item)
		}
	default:
		err = errGarbled
	}
	if err != nil {
		return Value{}, errGarbled
	}
	return v, nil
}

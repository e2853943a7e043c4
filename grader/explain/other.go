package explain

import (
	"regexp"
	"strings"
)

// other reads a language that an operator has added: it looks for the first line
// that names one of the files and a line in it.
var other = reader{crashed: func(text string, files []string) failure {
	for line := range strings.Lines(text) {
		for _, found := range anyPlace.FindAllStringSubmatch(line, -1) {
			if places := place(files, found[1], found[2], found[3], SeverityError, line); places != nil {
				return failure{message: places[0].Message, places: places}
			}
		}
	}
	return failure{}
}}

var anyPlace = regexp.MustCompile(`([^\s:"'(]+)(?:[:(]|"?,? line )(\d+)(?:[:,](\d+))?`)

func readerOf(language string) reader {
	if r, ok := readers[language]; ok {
		return r
	}
	return other
}

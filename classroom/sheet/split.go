package sheet

import "strings"

// split cuts text into rows of cells. It differs from encoding/csv in what
// rosters need: empty lines keep their place, ="a,b" is one cell, a quote inside
// a cell is text, and a quote that is never closed is an error even so.
func split(text string, separator rune) ([][]string, error) {
	var rows [][]string
	ends, cells := string(separator)+"\n", 0
	for text != "" {
		var row []string
		for more := true; more; {
			cell, rest, ok := cutCell(text, ends)
			if !ok {
				return nil, invalid(`Row %d has a quotation mark (") that is not closed, so the rows after it cannot be told apart. Remove it or close it.`, len(rows)+1)
			}
			if cells++; cells > maxCells {
				return nil, checkSize(0, 0, cells)
			}
			row = append(row, cell)
			more = rest != "" && rest[0] != '\n'
			text = rest[min(1, len(rest)):]
		}
		if len(rows) < MaxRows {
			rows = append(rows, row)
		} else if tidy(strings.Join(row, "")) != "" {
			return nil, checkSize(MaxRows+1, 0, 0)
		}
	}
	return rows, nil
}

// cutCell returns the first cell, and the text from the separator or line end that follows it.
func cutCell(text, ends string) (cell, rest string, ok bool) {
	plainFrom := 0
	if quoted, isQuoted := strings.CutPrefix(strings.TrimPrefix(strings.TrimLeft(text, " \u00A0"), "="), `"`); isQuoted {
		end := closingQuote(quoted)
		if end < 0 {
			return "", "", false
		}
		cell, rest = quoted[:end], strings.TrimLeft(quoted[end+1:], " \u00A0")
		if rest == "" || strings.IndexByte(ends, rest[0]) >= 0 {
			return strings.ReplaceAll(cell, `""`, `"`), rest, true
		}
		if strings.Contains(cell, "\n") {
			return "", "", false
		}
		plainFrom = len(text) - len(rest)
	}
	end := strings.IndexAny(text[plainFrom:], ends)
	if end < 0 {
		return text, "", true
	}
	return text[:plainFrom+end], text[plainFrom+end:], true
}

func closingQuote(text string) int {
	for i := 0; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if !strings.HasPrefix(text[i+1:], `"`) {
			return i
		}
		i++
	}
	return -1
}

package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// cellError is what a spreadsheet shows for a formula that failed, or a column that is too narrow.
	cellError = regexp.MustCompile(`^#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NULL!|NUM!|#+)$`)
	// dateLike is what a spreadsheet makes of a section or an id such as 1-2.
	dateLike     = regexp.MustCompile(`^(\d{1,2}-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)-\d\d|\d{1,2}/\d{1,2}/\d{4})$`)
	placeholders = []string{"-", "--", "–", "—", "?", "n/a", "N/A", "NA", "NULL", "null", "none", "None", "NaN", "nan"}

	yesWords      = words("yes|y|true|1|x|oui|ja|sí|sim|tak|да")
	noWords       = words("no|n|false|0|non|nein|nee|nej|não|nie|нет")
	activeWords   = words("active|enrolled|registered|available|current|invited|actif|aktiv|activo|ativo|attivo")
	inactiveWords = words("unavailable|disabled|deleted|concluded|not enrolled|unenrolled|not current|inactif|inaktiv|inactivo|" + suspendedHeadings)
)

// student reads a row's cells. Its Sections are still the cells as they stand.
func (r *reader) student(line int, row []string) Student {
	s := Student{Line: line}
	var addressInName string
	for j, field := range r.mapping.Columns {
		cell := row[j]
		if cell == "" || field == Ignore || field == Score {
			continue
		}
		if cellError.MatchString(cell) {
			r.doubt(line, cell, "a spreadsheet's error stands in place of a value, and was left out. Mend the cell and save the file again.")
			continue
		}
		if isName := field == Name || field == First || field == Last; isName && strings.ContainsAny(cell, "?\uFFFD") {
			r.doubt(line, cell, `a letter of the name was lost when the file was saved. Export it again and save it as "CSV UTF-8" or .xlsx, or rename the student afterwards.`)
		} else if !isName && slices.Contains(placeholders, cell) {
			continue
		}
		if dateLike.MatchString(cell) {
			r.doubt(line, cell, "a spreadsheet seems to have turned the value into a date. Format the column as text and type it again.")
		}
		switch field {
		case Name:
			s.Name, addressInName = cutAddress(cell)
		case First:
			s.First = cell
		case Last:
			s.Last = cell
		case Login:
			s.Login = r.id(line, cell)
		case Number:
			s.Number = r.id(line, cell)
		case CanvasID:
			s.CanvasID = r.id(line, cell)
		case Email:
			s.Email = r.email(line, cell)
		case Section:
			s.Sections = append(s.Sections, cell)
		case Status:
			s.Inactive = r.inactive(line, j, cell)
		}
	}
	s.Email = cmp.Or(s.Email, addressInName)
	if s.Email == "" && isAddress(s.Login) {
		s.Email = s.Login
	}
	r.completeName(&s)
	return s
}

func (r *reader) completeName(s *Student) {
	whole, first, last := splitName(s.Name)
	switch {
	case s.First != "" && s.Last != "" && first != "":
		whole = s.First + " " + s.Last
	case first != "":
		if r.header == nil {
			r.doubt(s.Line, s.Name, "a name with a comma was read as “Last, First”.")
		}
		s.First, s.Last = first, last
	case len(nameParts(s.Name)) > 2:
		r.doubt(s.Line, s.Name, "the name has several commas, and was kept as it is. Put one student in each row.")
	}
	s.Name = cmp.Or(whole, tidy(s.First+" "+s.Last), s.Login, s.Email, s.Number)
}

func (r *reader) id(line int, cell string) string {
	if r.Layout == layoutBrightspace {
		cell = strings.TrimSpace(strings.TrimPrefix(cell, "#"))
	}
	id, ok := restoreID(cell)
	if !ok {
		r.doubt(line, cell, "a spreadsheet has rounded the id and lost its digits, so it was left out. Upload the export without saving it in Excel first.")
	}
	return id
}

func (r *reader) email(line int, cell string) string {
	_, email := cutAddress(cell)
	switch {
	case email == "":
		r.doubt(line, cell, "this is no e-mail address, and was left out.")
	case strings.Count(cell, "@") > 1:
		r.doubt(line, cell, "there are several addresses, and the first was taken.")
	case strings.Contains(cell, " ") && !strings.ContainsAny(cell, "<("):
		r.doubt(line, cell, "an e-mail address cannot have a space, so it was left out.")
		return ""
	}
	return email
}

var suspendedWords = words(suspendedHeadings)

func (r *reader) inactive(line, j int, cell string) bool {
	inverted := r.header != nil && suspendedWords[fold(r.header[j])]
	switch word := fold(cell); {
	case yesWords[word]:
		return inverted
	case noWords[word]:
		return !inverted
	case inactiveWords[word]:
		return true
	case !activeWords[word]:
		r.doubt(line, cell, "this status is not known, so the student counts as active.")
	}
	return false
}

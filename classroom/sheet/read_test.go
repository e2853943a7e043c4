package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/sheet"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(name, data string) (sheet.Reading, error) {
	table, err := sheet.Read(name, []byte(data))
	if err != nil {
		return sheet.Reading{}, err
	}
	return sheet.Roster(table, sheet.Detect(table))
}

func mustRead(t *testing.T, data string) sheet.Reading {
	t.Helper()
	r, err := read("", data)
	if err != nil {
		t.Fatalf("%.300q: %v", data, err)
	}
	return r
}

// students spells out all that was read of each, but for their line.
func students(r sheet.Reading) string {
	var all []string
	for _, s := range r.Students {
		text := s.Name
		for _, part := range [][2]string{
			{"last", s.Last}, {"login", s.Login}, {"email", s.Email}, {"number", s.Number}, {"canvas", s.CanvasID}, {"in", strings.Join(s.Sections, "+")},
		} {
			if part[1] != "" {
				text += " " + part[0] + "=" + part[1]
			}
		}
		if s.Inactive {
			text += " inactive"
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}

func items(r sheet.Reading) string {
	var all []string
	for _, item := range r.Items {
		text := fmt.Sprintf("%s/%g/%s:", item.Title, item.Points, item.ID)
		for _, g := range item.Grades {
			if g.Score != nil {
				text += fmt.Sprint(" ", *g.Score)
			} else {
				text += " [" + g.Text + "]"
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}

func skipped(r sheet.Reading) (lines []int) {
	for _, skip := range r.Skipped {
		lines = append(lines, skip.Line)
	}
	return lines
}

func TestTypedAndPastedRosters(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		// warning is a part of the warnings, which are empty without it.
		warning string
		skipped []int
	}{
		{name: "bare names", text: "Ada Byron\n\n  Bo  Chen \r\nCher", want: "Ada Byron | Bo Chen | Cher"},
		{name: "numbered", text: "1. Ada Byron\n2) Bo Chen\n• Cy Diaz\n", want: "Ada Byron | Bo Chen | Cy Diaz"},
		{name: "last, first", text: "Byron, Ada\nChen, Bo", want: "Ada Byron last=Byron | Bo Chen last=Chen", warning: "Last, First"},
		{name: "last, first under a heading", text: "Name\nByron, Ada\n\"Chen, Bo\"", want: "Ada Byron last=Byron | Bo Chen last=Chen"},
		{name: "suffixes", text: "Name\nSam Okafor, Jr.\nOkafor, Jr., Tom\nOkafor, Al, III", want: "Sam Okafor, Jr. | Tom Okafor, Jr. last=Okafor, Jr. | Al Okafor, III last=Okafor, III"},
		{name: "nicknames", text: "Li \"Sam\"\n\"Bo\" Chen", want: `Li "Sam" | "Bo" Chen`},
		{name: "addresses", text: "Ada Byron <ada@x.org>\nBo Chen (bo@x.org)\nCy Diaz", want: "Ada Byron email=ada@x.org | Bo Chen email=bo@x.org | Cy Diaz"},
		{name: "recipients", text: `"Byron, Ada" <ada@x.org>; Bo Chen <bo@x.org>, Cy <cy@x.org>`, warning: "Last, First",
			want: "Ada Byron last=Byron email=ada@x.org | Bo Chen email=bo@x.org | Cy email=cy@x.org"},
		{name: "addresses alone", text: "ada@x.org, bo@x.org", want: "ada@x.org email=ada@x.org | bo@x.org email=bo@x.org", warning: "no name"},
		{name: "a class on one line", text: "Ada Byron, Bo Chen, Cy Diaz", want: "Ada Byron | Bo Chen | Cy Diaz"},
		{name: "cells without headings", text: "Ada\tByron\t00417\tada@x.org\tstudent\nBo\tChen\t00418\tbo@x.org\tstudent", warning: "No headings",
			want: "Ada Byron last=Byron email=ada@x.org number=00417 | Bo Chen last=Chen email=bo@x.org number=00418"},
		{name: "a role in every row", text: "Ada Byron,student\nBo Chen,student", want: "Ada Byron | Bo Chen", warning: "No headings"},
		{name: "unknown headings", text: "Ainm,Ríomhphost\nAda Byron,ada@x.org", want: "Ada Byron email=ada@x.org", warning: "No headings"},
		{name: "German", text: "Name;Vorname;Matrikelnummer;Gruppe\nByron;Ada;0417;B", want: "Ada Byron last=Byron number=0417 in=B"},
		{name: "French", text: "Prénom,Nom,Adresse de courriel\nAda,Byron,ada@x.org", want: "Ada Byron last=Byron email=ada@x.org"},
		{name: "Spanish", text: "Nombre,Apellido(s),Número de ID\nAda,Byron,07", want: "Ada Byron last=Byron number=07"},
		{name: "a whole name beside its half", text: "Name,First name\nAda Byron,Ada", want: "Ada Byron"},
		{name: "a parent's address", text: "Name,Parent contact\nAda Byron,mum@x.org", want: "Ada Byron"},
		{name: "an exact heading beats a vague one", text: "ID,Name,Student ID\n1,Ada,0417", want: "Ada number=0417"},
		{name: "wrapped ids", text: "Name,ID\nAda,=\"0417\"\nBo,\"=\"\"0418\"\"\"\nCy,'0419", want: "Ada number=0417 | Bo number=0418 | Cy number=0419"},
		{name: "ids as numbers", text: "Name;ID\nAda;1234567.0\nBo;1,234568E+06\nCy;1,234,569", want: "Ada number=1234567 | Bo number=1234568 | Cy number=1234569"},
		{name: "rounded ids", text: "Name,ID\nAda,1E+07\nBo,1.23457E+11", want: "Ada | Bo", warning: "Row 2 (“1E+07”), row 3: a spreadsheet has rounded"},
		{name: "lost zeros", text: "Name,ID\nAda,417\nBo,10418", want: "Ada number=417 | Bo number=10418", warning: "zeros"},
		{name: "lost letters", text: "Name\n?ukasz Nowak", want: "?ukasz Nowak", warning: "Row 2 (“?ukasz Nowak”): a letter"},
		{name: "a section turned into a date", text: "Name,Section\nAda,2-Jan", want: "Ada in=2-Jan", warning: "date"},
		{name: "errors and placeholders", text: "Name,Email,ID\nAda,#N/A,n/a", want: "Ada", warning: "#N/A"},
		{name: "a broken address", text: "Name,Email\nAda,ada at x", want: "Ada", warning: "no e-mail address"},
		{name: "statuses", text: "Name,Status\nAda,Enrolled\nBo,Dropped\nCy,Auditing", want: "Ada | Bo inactive | Cy", warning: "Auditing"},
		{name: "a row for each section", text: "Name,ID,Section\nAda,07,A\nAda,07,B; C", want: "Ada number=07 in=A+B+C", skipped: []int{3}},
		{name: "one id for two", text: "Name,ID\nAda,07\nBo,07", want: "Ada number=07", skipped: []int{3}},
		{name: "namesakes", text: "Sam Lee\nSam Lee", want: "Sam Lee | Sam Lee"},
		{name: "a comma that shifts a row", text: "Name,Login\nByron, Ada,ada\nBo Chen,bo", want: "Bo Chen login=bo", skipped: []int{2}},
		{name: "a file that was cut off", text: "Name,Login,ID\nAda,ada,07\nBo,b", want: "Ada login=ada number=07 | Bo login=b", warning: "cut off"},
		{name: "notes and totals", text: "Spring list\n\nID,Name\n07,Ada\nID,Name\nTotal,\nPrinted 3 May,\n,Students: 1", want: "Ada number=07", skipped: []int{1, 5, 6, 7, 8}},
		{name: "rows left in one cell", text: "\"Name,Login\"\n\"\"\"Byron, Ada\"\",ada\"", want: "Ada Byron last=Byron login=ada"},
		{name: "UTF-8 with a mark", text: "\uFEFFName\nRenée", want: "Renée"},
		{name: "Windows-1252", text: "Name\nRen\xe9e\nPat O\x92Neil", want: "Renée | Pat O’Neil", warning: "Windows-1252"},
		{name: "Mac Roman", text: "Name\rRen\x8ee", want: "Renée", warning: "Mac Roman"},
		{name: "UTF-8 that Excel misread", text: "ï»¿Name\nRenÃ©e\nÅ\u0081ukasz\nÅsa", want: "Renée | Łukasz | Åsa"},
		{name: "a terminal's colours", text: "\x1B[1mName;ID\x1B[0m\nAda \x1B[1;32mByron\x1B[m;07", want: "Ada Byron number=07"},
		{name: "no last names", text: "First name,Last name\nAda,\nBo,", want: "Ada | Bo", warning: "Row 1 (“Last name”): this column is empty"},
		{name: "one without a last name", text: "First name,Last name\nAda,Byron\nCher,", want: "Ada Byron last=Byron | Cher"},
		{name: "invisible marks", text: "Rene\u0301e\u00A0Roy\u200B", want: "Renée Roy"},
		{name: "sections with and in their names", text: "Student,ID,SIS Login ID,Section\nA,1,a,Art and Code\nB,2,b,Art and Code and Lab\nC,3,c,\"X, Y, and Z\"",
			want: "A login=a canvas=1 in=Art and Code | B login=b canvas=2 in=Art and Code+Lab | C login=c canvas=3 in=X+Y+Z", warning: "one section"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := mustRead(t, c.text)
			if got := students(r); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if got := strings.Join(r.Warnings, "\n"); !strings.Contains(got, c.warning) || (c.warning == "") != (got == "") {
				t.Errorf("got the warnings %q, want %q", got, c.warning)
			}
			if !slices.Equal(skipped(r), c.skipped) {
				t.Errorf("skipped %v, want the rows %v", r.Skipped, c.skipped)
			}
		})
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"", " \n\t\n", "empty"},
		{"", "Name,Email\n", "no rows below"},
		{"old.xls", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "old binary format (.xls). In the spreadsheet program choose Save As"},
		{"locked.xlsx", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "password"},
		{"web.xls", "<html><table>", "web page"},
		{"list.pdf", "%PDF-1.7", "PDF"},
		{"list.ods", "PK\x03\x04", ".ods"},
		{"cut.xlsx", "PK\x03\x04", "damaged"},
		{"photo.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00", "neither text"},
		{"", "Name,Login\n\"Ada,ada\nBo,bo\n", "Row 2 has a quotation mark"},
		{"", "Name,Login\n\"Ada,ada\n\"Chen, Bo\",bo\n", "Row 2 has a quotation mark"},
		{"", "1,2\n3,4", "Say which column"},
		{"", strings.Repeat("Ada\n", sheet.MaxRows+1), "10000 rows"},
		{"", "Name,ID" + strings.Repeat(",x", sheet.MaxColumns), "1000 columns"},
		{"", strings.Repeat("x"+strings.Repeat(",x", 999)+"\n", 2001), "2000000 cells"},
		{"", strings.Repeat("x", sheet.MaxBytes+1), "10 MB"},
	} {
		_, err := read(c.name, c.data)
		if code := classroom.CodeOf(err); (code != classroom.Invalid && code != classroom.TooLarge) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.40q: got %v, want a refusal with %q", c.name, c.data, err, c.want)
		}
	}
}

func TestAMappingByHandIsFollowedOrRefused(t *testing.T) {
	table := must(sheet.Read("", []byte("Sloinne,Ainm,Rang\nByron,Ada,Blue\n")))
	r := must(sheet.Roster(table, sheet.Mapping{Header: 1, Columns: []sheet.Field{sheet.Last, sheet.First, sheet.Section}}))
	if got, want := students(r), "Ada Byron last=Byron in=Blue"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for want, m := range map[string]sheet.Mapping{
		"both marked":    {Columns: []sheet.Field{sheet.Name, sheet.Name, sheet.Ignore}},
		"has 3 columns":  {Columns: []sheet.Field{sheet.Name}},
		"cannot hold":    {Columns: []sheet.Field{sheet.Name, "age", sheet.Ignore}},
		"be in row 3":    {Header: 3, Columns: []sheet.Field{sheet.Name, sheet.Ignore, sheet.Ignore}},
		"No column is m": {Columns: []sheet.Field{sheet.Section, sheet.Ignore, sheet.Ignore}},
	} {
		if _, err := sheet.Roster(table, m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", m, err, want)
		}
	}
}

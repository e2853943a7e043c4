package exercises

import (
	"strings"
	"testing"
)

func named(names ...string) []File {
	files := make([]File, len(names))
	for i, name := range names {
		files[i].Name = name
	}
	return files
}

func TestCheckFilesTakesTheNamesThatPeopleUse(t *testing.T) {
	equal(t, "error", CheckFiles(named("main.py", "main (1).py", "pkg/__init__.py", "Übung.java", "c++/a.h", "Makefile")), nil)
}

func TestCheckFilesNamesTheFault(t *testing.T) {
	full := strings.Repeat("x", MaxFileBytes)
	for _, c := range []struct {
		files []File
		want  string
	}{
		{nil, "at least one file"},
		{named(""), "is empty"},
		{named("/etc/x"), "relative path"},
		{named("a/../b"), "relative path"},
		{named("a//b"), "relative path"},
		{named("."), `start with "."`},
		{named(`a\b`), "backslash"},
		{named("-o.c"), `start with "-"`},
		{named("a/@b.java"), `start with "@"`},
		{named("a\x00"), "may not contain"},
		{named("a\u202e.py"), "may not contain"},
		{named("\xff"), "not UTF-8"},
		{named("a.py "), "end with a space"},
		{named(strings.Repeat("a", 201)), "longer than 200"},
		{named(strings.Repeat("a/", 8) + "b"), "more than 8 parts"},
		{named("a", "a"), "two files are named"},
		{named("a", "A"), "differ only in case"},
		{named("a/b/c", "a"), "both a file and a folder"},
		{make([]File, MaxFiles+1), "101 files"},
		{[]File{{"a", full + "x"}}, "1025 KB, and the limit for a file is 1 MB"},
		{[]File{{"a", full}, {"b", full}, {"c", full}, {"d", full}, {"e", "x"}}, "the limit is 4 MB"},
	} {
		if err := CheckFiles(c.files); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheSourceLimitIs50KBUnlessChanged(t *testing.T) {
	fits, over := []File{{"a", strings.Repeat("x", 50*kb)}}, []File{{"a", strings.Repeat("x", 50*kb+1)}}
	equal(t, "at the default", CheckSourceLimit(fits, 0), nil)
	equal(t, "past the default is refused", CheckSourceLimit(over, 0) != nil, true)
	equal(t, "under a higher limit", CheckSourceLimit(over, 51), nil)
}

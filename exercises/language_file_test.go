package exercises

import (
	"strings"
	"testing"
)

func TestAFaultyLanguageFileSaysWhatToMend(t *testing.T) {
	const sound = "extensions: lua\nrun: lua {main}\n"
	for _, c := range []struct{ name, text, want string }{
		{"notes.txt", sound, "has no language in it"},
		{"lua.yaml", "", "lua.yaml: is empty; a language needs at least extensions and run"},
		{"Lua 5.yaml", sound, "its name is the language's id"},
		{"js.yaml", sound, `there is a language "js" already`},
		{"lua.yaml", "run: lua {main}", "extensions is missing"},
		{"lua.yaml", "extensions: [py]\nrun: lua {main}", ":1: .py belongs to python already"},
		{"lua.yaml", "extensions: '*.lua'\nrun: lua {main}", `:1: extensions has "*.lua", which is not one such as .pl`},
		{"lua.yaml", "extensions: lua", "run is missing"},
		{"lua.yaml", "extensions: lua\nrun: lua {file}", ":2: run has the unknown mark {file}"},
		{"lua.yaml", "extensions: lua\nrun: lua main.lua", ":2: neither compile nor run names the student's code"},
		{"lua.yaml", "extensions: lua\nrun: '{main}'", "must begin with the name of a program"},
		{"lua.yaml", sound + "compiler: luac", `:3: unknown key "compiler"; did you mean "compile"?`},
		{"lua.yaml", sound + "main: ../a.lua", ":3: main must be a file's name"},
		{"lua.yaml", sound + "comments: #", ":3: comments would lose"},
		{"lua.yaml", sound + "quotes: ['']", `:3: quotes has ""`},
		{"lua.yaml", sound + "block_comment: ['--[[']", ":3: block_comment takes an opener and a closer"},
		{"lua.yaml", sound + "paths: /home", `:3: paths has "/home"`},
		{"lua.yaml", sound + "packages: [--force]", `:3: packages has "--force"`},
	} {
		if _, _, err := readLanguages(contents{c.name: c.text}.write(t)); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s with %q: got %v, want %q alone", c.name, c.text, err, c.want)
		}
	}
	files, _, err := readLanguages(contents{"Lua.YML": "\ufeffextensions: LUA\r\nrun: A=${HOME} lua {main}\r\n"}.write(t))
	equal(t, "error", err, nil)
	equal(t, "id, main file and tool", files[0].ID+" "+files[0].Main+" "+files[0].Tool(), "lua main.lua lua")
}

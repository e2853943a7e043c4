package grader

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader/tokens"
	"sparkler/vmm"
)

// AddLanguages makes the languages that are described in a folder known to this
// process, and returns the Debian packages that they name. Call it once, before
// anything reads an exercise or looks for toolchains.
func AddLanguages(folder string) (packages []string, err error) {
	all, err := exercises.AddLanguages(folder)
	for _, file := range all {
		languages = append(languages, described(file))
		tokens.Add(file.ID, tokens.Syntax{LineComments: file.Comments, BlockComment: file.BlockComment, Quotes: file.Quotes})
		packages = append(packages, file.Packages...)
	}
	return packages, err
}

func described(file exercises.LanguageFile) *language {
	l := &language{
		id: file.ID, name: file.Name, sources: file.Extensions, packages: map[string]string{},
		image: toolchain{program: filepath.Join("/usr/bin", filepath.Base(file.Tool())), version: known(""), debian: file.Packages},
		find: func(h *host) (toolchain, bool) {
			// A launcher finds its files from where it really lies, and a busybox from the name that it is called by.
			program := file.Tool()
			if !filepath.IsAbs(program) {
				if program, _ = h.program(file.Tool()); filepath.Base(program) != file.Tool() {
					program = append(h.candidates(file.Tool()), "")[0]
				}
			}
			target, err := filepath.EvalSymlinks(program)
			if err != nil || !isExecutable(target) || !canBeShown(target) {
				return toolchain{}, false
			}
			return toolchain{program: program, version: known(""), paths: slices.Concat(h.folder(target), []string{program}, file.Paths)}, true
		},
		products: func(*build) []string { return []string{vmm.WorkDir + "/", vmm.BuildDir + "/", homeDir + "/"} }, compilesInPlace: true,
		plan: func(b *build) {
			if b.main == "" {
				return
			}
			var sources []string
			for _, f := range b.sources {
				if b.language.isSource(f.Name) {
					sources = append(sources, argument(f.Name))
				}
			}
			fill := strings.NewReplacer(
				exercises.MainMark, shellWords(argument(b.main)), exercises.SourcesMark, shellWords(sources...), exercises.ProgramMark, nativeProgram).Replace
			searchPath := "PATH=" + shellWords(filepath.Dir(b.tools.program)) + `:"$PATH"; `
			if file.Compile != "" {
				b.compile = []string{"/bin/sh", "-c", searchPath + fill(file.Compile)}
			}
			// With exec, a signal that ends the program is seen as that. A test's arguments follow.
			b.run = []string{"/bin/sh", "-c", searchPath + "exec env " + fill(file.Run) + ` "$@"`, "sh"}
		},
	}
	for manager := range installCommands {
		l.packages[manager] = cmp.Or(strings.Join(file.Packages, " "), filepath.Base(file.Tool()))
	}
	return l
}

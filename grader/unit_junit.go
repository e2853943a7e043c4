package grader

import (
	"slices"
	"strings"
)

// classArchive holds the classes of javac, JUnit and AssertJ as a JVM maps them. A JVM
// uses it only if its class path starts with the jars that it was made with.
const classArchive = harnessDir + "/classes.jsa"

var archiveOptions = []string{"-XX:SharedArchiveFile=" + classArchive, "-Xlog:disable"}

var junit = &framework{
	recipe: recipe{
		id: "junit", name: "JUnit 5", language: "java",
		packages: map[string]string{apt: "junit5 libassertj-core-java", dnf: "junit5 assertj-core"},
		advice:   "put the jars of junit-platform-console-standalone and assertj-core in /usr/local/share/java",
		source:   "unit/Cases.java", product: "classes/sparkler/Cases.class",
		compile: func(empty *build, jars []string) []string {
			return empty.javac(jars, harnessDir+"/classes", harnessDir+"/Cases.java")
		},
		speedUp: &speedUp{
			source: "unit/Rehearsal.java", product: classArchive,
			command: func(empty *build, jars []string) []string {
				return append(upTo(empty.run, "-cp"), "-XX:TieredStopAtLevel=1", "-XX:ArchiveClassesAtExit="+classArchive,
					"-cp", strings.Join(jars, ":"), harnessDir+"/Rehearsal.java")
			},
		},
	},
	plan:   planJUnit,
	memory: frameworkMemory, slowToStart: true,
	fixedNames: func(string) bool { return true },
}

func planJUnit(s suite) unitSteps {
	var sources []string
	for _, f := range s.files {
		if java.isSource(f.Name) {
			sources = append(sources, argument(f.Name))
		}
	}
	// Most of the framework runs too briefly to be worth optimising.
	run := append(upTo(s.run, "-cp"), "-XX:CompileThresholdScaling=5")
	if s.kit.speedUp != nil {
		run = append(run, archiveOptions...)
	}
	classPath := strings.Join(append(slices.Clone(s.kit.found), harnessDir+"/classes"), ":")
	return unitSteps{
		compile: s.javac(append(slices.Clone(s.kit.found), javaClasses), suiteDir, sources...),
		run:     append(run, "-cp", classPath, "sparkler.Cases", suiteDir, javaClasses),
	}
}

// useClassArchive has javac start from JUnit's archive, for the program and for its tests.
func (b *build) useClassArchive(k *kit) {
	if k.speedUp == nil || b.compile == nil {
		return
	}
	b.files = append(b.files, k.speedUp...)
	for _, option := range append([]string{"-Djava.class.path=" + strings.Join(k.found, ":")}, archiveOptions...) {
		b.compile = slices.Insert(b.compile, 1, "-J"+option)
	}
}

// javac returns the command that compiles other sources with the options of b.
func (b *build) javac(classPath []string, output string, sources ...string) []string {
	return slices.Concat(upTo(b.compile, "-cp"), []string{"-nowarn", "-cp", strings.Join(classPath, ":"), "-d", output}, sources)
}

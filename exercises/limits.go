package exercises

import "fmt"

const (
	kb = 1 << 10
	mb = 1 << 20
)

// The bounds on a program, which neither an exercise nor an operator can raise.
const (
	// MaxFiles is the most files that a program may have.
	MaxFiles = 100
	// MaxFileBytes is the largest that one of them may be.
	MaxFileBytes = 1 * mb
	// MaxProgramBytes is the largest that they may be together.
	MaxProgramBytes = 4 * mb
)

// DefaultSourceLimit is the size, in KB, up to which a student may type a file
// unless the exercise or the operator says otherwise.
const DefaultSourceLimit = 50

const (
	maxNameBytes = 200
	maxNameDepth = 8

	// A parsed YAML document can take a hundred times the size of its text.
	maxManifestBytes    = 2 * mb
	maxDescriptionBytes = 256 * kb
	maxTestFileBytes    = 16 * mb
	maxDataFileBytes    = 32 * mb
	maxImageBytes       = 8 * mb
	maxExerciseBytes    = 64 * mb
	maxExerciseEntries  = 5000

	maxIDLength    = 64
	maxLabelLength = 200
	maxTests       = 1000
	maxHints       = 20
	maxHintBytes   = 4 * kb
	maxKeys        = 64
	maxJSONDepth   = 32

	maxTreeEntries = 100_000
	maxTreeDepth   = 16
	maxTreeBytes   = 1024 * mb

	maxZipEntries = 20_000
	maxZipBytes   = 256 * mb

	maxProblems = 50
)

func formatSize(bytes int) string {
	if bytes >= mb && bytes%mb == 0 {
		return fmt.Sprintf("%d MB", bytes/mb)
	}
	return fmt.Sprintf("%d KB", (bytes+kb-1)/kb)
}

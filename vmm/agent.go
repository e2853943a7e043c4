package vmm

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The agent's source identifies its build, because a plain "go install" stamps
// a binary with nothing that does.
//
//go:embed wire guest cgroup
var agentSource embed.FS

// Build identifies the agent that this program works with.
func Build() string { return build() }

var build = sync.OnceValue(func() string {
	sum, chunk := sha256.New(), make([]byte, 4096)
	_ = fs.WalkDir(agentSource, ".", func(name string, _ fs.DirEntry, err error) error {
		if (strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".s")) && !strings.HasSuffix(name, "_test.go") {
			file, _ := agentSource.Open(name)
			_, _ = io.CopyBuffer(sum, file, chunk)
		}
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)[:8])
})

// AgentPath finds sparkler-agent: at SPARKLER_AGENT, or else beside this program.
func AgentPath() (string, error) {
	path := os.Getenv("SPARKLER_AGENT")
	if path == "" {
		self, err := os.Executable()
		if err != nil {
			return "", fmt.Errorf("find sparkler-agent: %w", err)
		}
		path = filepath.Join(filepath.Dir(self), "sparkler-agent")
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf(`sparkler-agent must be beside sparkler; "make build" and "go install ./cmd/..." make both: %w`, err)
	}
	return filepath.Abs(path)
}

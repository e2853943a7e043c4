package main

import (
	"context"
	"regexp"
	"testing"
	"time"

	"sparkler/cmd/sparkler/internal/bench"
)

func TestASimulatedClass(t *testing.T) {
	t.Parallel()
	binary := buildServerBinary(t)

	t.Run("ends with its figures, and heeds no setting of a real server", func(t *testing.T) {
		command := binary.command("bench", "class", "--students", "60", "--seconds", "3")
		command.Env = append(command.Env, "SPARKLER_SOURCE_LIMIT=-1")
		command.Stderr = t.Output()
		output, err := command.Output()
		want := regexp.MustCompile(`\n60 students, 3 s: 900 edits, 0 lost; keystroke to wall p50 \d+ ms.*; 1 runs, p95 \d+ ms, 0 failed; server [1-9]\d* MB.*; sandboxes \d+ MB\n$`)
		if err != nil || !want.Match(output) {
			t.Errorf("got %s, %v; want a match of %s", output, err, want)
		}
		binary.wantRefusal("--students is 0", "bench", "class", "--students", "0")
	})

	t.Run("loses no edit when the server is killed", func(t *testing.T) {
		class := bench.Class{Students: 40, Length: 4 * time.Second, RunEvery: time.Minute, Progress: t.Output()}
		class.Meanwhile = func(ctx context.Context, server *bench.Server) error {
			// The time only places the kill among the keys: any moment must do.
			time.Sleep(class.Length / 3)
			server.Kill()
			return server.Start(ctx)
		}
		figures, err := class.Run(t.Context(), bench.Program{Path: binary.path, Env: binary.command().Env, Log: t.Output()})
		if err != nil || figures.Edits != 800 || figures.Lost != 0 || figures.Resent == 0 {
			t.Errorf("got %v with %d sent again, %v; want 800 edits, none lost and some sent again", figures, figures.Resent, err)
		}
	})
}

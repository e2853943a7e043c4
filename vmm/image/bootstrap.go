package image

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// tidyTime is how long an interrupted mmdebstrap has to undo its mounts.
	tidyTime = 30 * time.Second
	// keptLines is how much of mmdebstrap's log explains a failure.
	keptLines = 20
	// packagesPerLine sets how often progress is told while packages are set up.
	packagesPerLine = 25
)

// bootstrap has mmdebstrap install packages, and hands consume the result as a tar stream.
func (b *builder) bootstrap(ctx context.Context, variant string, include, scripts []string, consume func(io.Reader) error) error {
	args := []string{
		"--verbose", "--format=tar", "--architectures=amd64", "--variant=" + variant,
		"--include=" + strings.Join(include, ","), "--dpkgopt=force-unsafe-io", "--", suite, "-",
	}
	for _, script := range slices.Backward(scripts) {
		args = slices.Insert(args, 0, `--customize-hook=chroot "$1" /bin/sh -c '`+strings.ReplaceAll(script, "'", `'\''`)+"'")
	}
	if slices.Contains(include, "golang-go") {
		args = slices.Insert(args, 0, "--customize-hook="+compileGoLibrary)
	}
	cmd := exec.CommandContext(ctx, "mmdebstrap", append(args, b.Mirrors...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = tidyTime
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	log := &bootstrapLog{say: b.say}
	cmd.Stderr = log
	archive, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	consumed := consume(archive)
	// Reading to the end lets mmdebstrap tidy up, and its status tell whose fault a failure is.
	_, _ = io.Copy(io.Discard, archive)
	if err := cmd.Wait(); err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return fmt.Errorf("mmdebstrap failed (%w):\n%s", err, strings.Join(log.last, "\n"))
	}
	return consumed
}

// bootstrapLog turns mmdebstrap's log into progress, and keeps its end.
type bootstrapLog struct {
	say     func(string)
	pending []byte
	last    []string
	setUp   int
}

func (l *bootstrapLog) Write(p []byte) (int, error) {
	l.pending = append(l.pending, p...)
	for {
		line, rest, found := bytes.Cut(l.pending, []byte("\n"))
		if !found {
			return len(p), nil
		}
		l.pending = rest
		l.line(strings.TrimSpace(string(line)))
	}
}

func (l *bootstrapLog) line(line string) {
	l.last = append(l.last[max(len(l.last)-keptLines+1, 0):], line)
	if step, ok := strings.CutPrefix(line, "I: "); ok && strings.HasSuffix(step, "...") {
		l.say("    " + strings.TrimSuffix(step, "..."))
	} else if strings.HasPrefix(line, "Setting up ") {
		if l.setUp++; l.setUp%packagesPerLine == 0 {
			l.say(fmt.Sprintf("    %d packages set up", l.setUp))
		}
	}
}

// squash writes the tar stream of an installed system to path as a guest's root.
func squash(ctx context.Context, archive io.Reader, path string) error {
	// A guest decompresses every page that it reads, and nothing does that faster than LZ4.
	cmd := exec.CommandContext(ctx, "sqfstar", "-comp", "lz4", "-no-xattrs", "-mem", "256M", "-quiet", "-no-progress",
		"-root-mode", "755", "-root-uid", "0", "-root-gid", "0", "-exit-on-error", path)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	shaped := errors.Join(shapeRoot(input, archive), input.Close())
	if err := cmd.Wait(); err != nil {
		return errors.Join(fmt.Errorf("sqfstar failed (%w): %s", err, bytes.TrimSpace(output.Bytes())), shaped)
	}
	return shaped
}

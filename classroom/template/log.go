package template

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// A log keeps its start, and of what follows only its end, where the errors are.
	maxLogStart = 1 << 20
	maxLogEnd   = 32 << 10
	followEvery = 100 * time.Millisecond
)

func (c *Catalog) logDir() string { return filepath.Join(c.dir(), "logs") }

func (c *Catalog) logPath(build int64) string {
	return filepath.Join(c.logDir(), strconv.FormatInt(build, 10))
}

// buildLog is a file, so that any process can follow it. No build fails for want of one.
type buildLog struct {
	file    *os.File
	room    int
	end     []byte
	dropped int
	midLine bool
}

func (c *Catalog) openLog(build int64) *buildLog {
	err := os.MkdirAll(c.logDir(), 0o700)
	file, openErr := os.OpenFile(c.logPath(build), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	c.report("keep a build's log", errors.Join(err, openErr))
	earlier, _ := file.Seek(0, io.SeekEnd) // a nil file does nothing
	return &buildLog{file: file, room: max(maxLogStart-int(earlier), 0)}
}

func (l *buildLog) Write(p []byte) (int, error) {
	if len(p) > 0 {
		l.midLine = p[len(p)-1] != '\n'
	}
	kept := min(len(p), l.room)
	l.room -= kept
	_, _ = l.file.Write(p[:kept])
	l.end = append(l.end, p[kept:]...)
	if over := len(l.end) - maxLogEnd; over > 0 {
		l.end, l.dropped = l.end[over:], l.dropped+over
	}
	return len(p), nil
}

func (l *buildLog) finish(lastLine string) {
	if l.dropped > 0 {
		_, _ = fmt.Fprintf(l.file, "\n[%d bytes are left out]\n", l.dropped)
	}
	if l.midLine {
		lastLine = "\n" + lastLine
	}
	_, _ = fmt.Fprintf(l.file, "%s%s\n", l.end, lastLine)
	_ = l.file.Close()
}

// Log returns what a build has said from offset on, and the offset to ask for next. If b is Finished, that is all.
func (c *Catalog) Log(b Build, offset int) (text string, next int, err error) {
	all, err := os.ReadFile(c.logPath(b.row))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	offset = min(max(offset, 0), len(all))
	part := all[offset:]
	for back := 1; !b.Finished() && back < utf8.UTFMax && back <= len(part); back++ {
		// The rest of this character has yet to be written.
		if tail := part[len(part)-back:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			part = part[:len(part)-back]
			break
		}
	}
	return strings.ToValidUTF8(string(part), "\uFFFD"), offset + len(part), err
}

// Follow copies the log of a template's build to out as it grows, and returns the build once that has finished or ctx has ended.
func (c *Catalog) Follow(ctx context.Context, t Template, number int, out io.Writer) (b Build, err error) {
	for offset := 0; ; {
		if t, err = c.Get(context.WithoutCancel(ctx), t.Owner, t.ID); err != nil {
			return b, err
		}
		if b, err = t.Build(number); err != nil {
			return b, err
		}
		var text string
		if text, offset, err = c.Log(b, offset); err == nil {
			_, err = io.WriteString(out, text)
		}
		if number = b.Number; err != nil || b.Finished() || ctx.Err() != nil {
			return b, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(followEvery):
		}
	}
}

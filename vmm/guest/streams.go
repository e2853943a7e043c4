package guest

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// streams are a process's standard streams, from both ends.
type streams struct {
	child                 [3]*os.File
	stdin, stdout, stderr *os.File // on a terminal stdin is stdout, and stderr is nil
	input                 unix.Stat_t
}

func openStreams(terminal *wire.Window) (*streams, error) {
	s := &streams{}
	var err error
	if terminal != nil {
		err = s.openTerminal(*terminal)
	} else {
		err = s.openPipes()
	}
	if err == nil {
		err = unix.Fstat(int(s.child[0].Fd()), &s.input)
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("open standard streams: %w", err)
	}
	return s, nil
}

func (s *streams) openPipes() error {
	for i, own := range []**os.File{&s.stdin, &s.stdout, &s.stderr} {
		var ends [2]int
		if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
			return err
		}
		ours, theirs := ends[0], ends[1]
		if i == 0 {
			ours, theirs = theirs, ours
		}
		err := unix.SetNonblock(ours, true) // the program's end blocks, as it expects
		*own, s.child[i] = os.NewFile(uintptr(ours), "pipe"), os.NewFile(uintptr(theirs), "pipe")
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *streams) openTerminal(size wire.Window) error {
	master, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	s.stdin = os.NewFile(uintptr(master), "terminal")
	s.stdout = s.stdin
	if err := unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0); err != nil {
		return err
	}
	slave, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC)
	if errno != 0 {
		return errno
	}
	file := os.NewFile(slave, "terminal")
	s.child = [3]*os.File{file, file, file}
	modes, err := unix.IoctlGetTermios(int(slave), unix.TCGETS)
	if err != nil {
		return err
	}
	modes.Oflag &^= unix.ONLCR
	modes.Iflag |= unix.IUTF8
	return errors.Join(unix.IoctlSetTermios(int(slave), unix.TCSETS, modes), s.resize(size))
}

func (s *streams) resize(size wire.Window) error {
	if s.stdin != s.stdout {
		return errors.New("the process has no terminal")
	}
	return withFD(s.stdin, func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: size.Rows, Col: size.Cols})
	})
}

// unread reports whether the input pipe still holds bytes.
func (s *streams) unread() bool {
	var n uint32
	_ = withFD(s.stdin, func(fd int) (err error) {
		n, err = unix.IoctlGetUint32(fd, unix.TIOCINQ)
		return err
	})
	return n > 0
}

func (s *streams) close() {
	closeFiles(append(s.child[:], s.stdin, s.stdout, s.stderr)...)
}

// withFD lends a file's descriptor, which cannot be closed meanwhile.
func withFD(file *os.File, use func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = raw.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return errors.Join(err, useErr)
}

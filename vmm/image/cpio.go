package image

import (
	"fmt"
	"syscall"
)

// cpio builds an archive in the "newc" format that the kernel unpacks. Entries
// belong to root and carry no time, so equal content gives equal bytes.
type cpio struct {
	data  []byte
	inode int
}

func (c *cpio) add(name string, mode int, content []byte) {
	c.entry(name, mode, 0, 0, content)
}

// addConsole adds the device that the kernel opens as its first process's output.
func (c *cpio) addConsole(name string) {
	const major, minor = 5, 1
	c.entry(name, syscall.S_IFCHR|0o600, major, minor, nil)
}

func (c *cpio) finish() []byte {
	c.add("TRAILER!!!", 0, nil)
	return c.data
}

func (c *cpio) entry(name string, mode, major, minor int, content []byte) {
	c.inode++
	c.data = append(c.data, "070701"...)
	// Inode, mode, user, group, links, time, size, its device, the device that it is, name size, checksum.
	for _, field := range []int{c.inode, mode, 0, 0, 1, 0, len(content), 0, 0, major, minor, len(name) + 1, 0} {
		c.data = fmt.Appendf(c.data, "%08x", field)
	}
	c.appendPadded([]byte(name + "\x00"))
	c.appendPadded(content)
}

func (c *cpio) appendPadded(p []byte) {
	c.data = append(c.data, p...)
	c.data = append(c.data, make([]byte, -len(c.data)&3)...)
}

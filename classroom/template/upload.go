package template

import (
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
	"sparkler/vmm/recipe"
	"sparkler/vmm/rootfs"
)

const (
	// MaxUpload bounds one archive as it is sent, in bytes.
	MaxUpload = 512 * vmm.MB
	// A link is good, and counts against its owner, for linkLife.
	linkLife = time.Hour
	maxLinks = 500
	// maxUnpacked is what an owner's archives of that time may hold together.
	maxUnpacked = 2048 * vmm.MB
	maxLabel    = 128
)

// links are the addresses to which archives may be sent without a key. None outlasts a restart.
type links struct {
	mu      sync.Mutex
	byToken map[string]*link
}

type link struct {
	owner    Owner
	label    string
	size     int64
	expires  time.Time
	used     bool
	unpacked int64
}

// tally counts an owner's links, and what came through them. mu is held.
func (l *links) tally(owner Owner) (count int, unpacked int64) {
	for _, other := range l.byToken {
		if other.owner == owner {
			count, unpacked = count+1, unpacked+other.unpacked
		}
	}
	return count, unpacked
}

// NewLink returns a token with which one archive of size bytes may be sent. A COPY step then finds it by its label.
// An earlier archive with that label never stands in for it, since clients' labels miss changes within a folder.
func (c *Catalog) NewLink(owner Owner, label string, size int64) (token string, expires time.Time, err error) {
	switch err := c.CanBuild(); {
	case err != nil:
		return "", expires, err
	case owner != Operator && c.config.Quota < 0:
		return "", expires, errOperatorOnly
	case label == "" || len(label) > maxLabel:
		return "", expires, classroom.Errorf(classroom.Invalid, "The files need a hash of 1 to %d characters.", maxLabel)
	case size < 1 || size > MaxUpload:
		return "", expires, classroom.Errorf(classroom.TooLarge, "An archive may have from 1 byte to %d MB.", MaxUpload/vmm.MB)
	}
	now := c.config.DB.Now()
	c.links.mu.Lock()
	defer c.links.mu.Unlock()
	maps.DeleteFunc(c.links.byToken, func(_ string, l *link) bool { return now.After(l.expires) })
	if count, _ := c.links.tally(owner); count >= maxLinks {
		return "", expires, classroom.Errorf(sandbox.OverQuota, "You may upload %d archives in an hour.", maxLinks)
	}
	if c.links.byToken == nil {
		c.links.byToken = map[string]*link{}
	}
	token, expires = rand.Text(), now.Add(linkLife)
	c.links.byToken[token] = &link{owner: owner, label: label, size: size, expires: expires}
	return token, expires, nil
}

// Receive stores the gzipped tar archive that a token was given for. open is called only for a good token.
func (c *Catalog) Receive(token string, open func() io.Reader) error {
	c.links.mu.Lock()
	l := c.links.byToken[token]
	good := l != nil && !l.used && c.config.DB.Now().Before(l.expires)
	if good {
		l.used = true
	}
	c.links.mu.Unlock()
	if !good {
		return classroom.Errorf(classroom.Forbidden, "This upload link is unknown, used or expired. Ask for another.")
	}
	archive, err := gzip.NewReader(io.LimitReader(open(), l.size))
	if err != nil {
		return classroom.Errorf(classroom.Invalid, "The upload is no gzipped tar archive.")
	}
	counted := &counter{archive, &c.links, l, false}
	layer, err := c.AddFiles(counted)
	if counted.over {
		return classroom.Errorf(classroom.TooLarge, "The archives that you upload in an hour may hold %d MB.", maxUnpacked/vmm.MB)
	} else if err != nil {
		return err
	}
	return c.config.Builder.Roots.Remember(uploadKey(l.owner, l.label), layer)
}

// counter charges what is read to a link's owner.
type counter struct {
	from  io.Reader
	links *links
	link  *link
	over  bool
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.links.mu.Lock()
	defer c.links.mu.Unlock()
	c.link.unpacked += int64(n)
	if _, total := c.links.tally(c.link.owner); total > maxUnpacked {
		c.over = true
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

// AddFiles stores a tar archive, and returns it as a COPY step's Upload.
func (c *Catalog) AddFiles(archive io.Reader) (upload string, err error) {
	upload, err = c.config.Builder.Roots.AddLayer(rootfs.Tar(archive, false))
	if refusal, ok := errors.AsType[recipe.Failure](err); ok {
		err = classroom.Errorf(classroom.Invalid, "The files were refused: %s.", refusal)
	}
	return upload, err
}

// Uploaded returns what an owner last sent under a label, as a COPY step's Upload.
func (c *Catalog) Uploaded(owner Owner, label string) (upload string, err error) {
	if err := c.CanBuild(); err != nil {
		return "", err
	}
	upload, ok := c.config.Builder.Roots.Recall(uploadKey(owner, label))
	if !ok {
		return "", classroom.Errorf(classroom.Invalid, "No files with the hash %.80q have been uploaded. Ask for an upload link first.", label)
	}
	return upload, nil
}

func uploadKey(owner Owner, label string) string {
	return fmt.Sprintf("upload %d %d %s", owner.key, owner.course, label)
}

package grader

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// speedUp is a file that saves every submission some of a framework's work, such as a
// precompiled header. The tools work as well without it, so it is no fault if they cannot make it.
type speedUp struct {
	// source is among harnessFiles, and product is a path.
	source, product string
	command         func(empty *build, found []string) []string
}

// makeSpeedUp returns the file or none. versions tells the tools that it is for from any others.
func (g *Grader) makeSpeedUp(ctx context.Context, lease *pool.Lease, s *speedUp, cmd vmm.Command, versions string) ([]vmm.File, error) {
	source := harnessFile(s.source)
	digest := sha256.Sum256(fmt.Append(nil, string(source.Data), cmd.Args, versions))
	// It prints a file that is whole and small enough, and otherwise nothing.
	const script = `file=$1 most=$2; shift 2; "$@" >/dev/null 2>&1 && [ "$(wc -c <"$file")" -le "$most" ] && cat "$file"`
	cmd.Args = append([]string{"sh", "-c", script, "sh", s.product, fmt.Sprint(maxKitBytes)}, cmd.Args...)
	cmd.Limits.Output = maxKitBytes
	data, err := g.cached(hex.EncodeToString(digest[:]), func() ([]byte, error) {
		if err := lease.WriteFiles(ctx, []vmm.File{source}); err != nil {
			return nil, err
		}
		done, err := lease.Core(ctx)
		if err != nil {
			return nil, err
		}
		defer done()
		var product bytes.Buffer
		cmd.Stdout = &product
		switch exit, err := lease.Run(ctx, cmd, nil); {
		case err != nil:
			return nil, err
		case exit.Starved:
			return nil, errStarved
		case exit.Code != 0 || exit.Limit != "":
			return nil, nil
		}
		return product.Bytes(), nil
	})
	if len(data) == 0 || err != nil {
		if errors.Is(err, errStarved) {
			err = nil
		}
		return nil, err
	}
	return []vmm.File{{Path: s.product, Data: data}}, nil
}

package hopx

import (
	"cmp"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
)

// watch says that it has begun only if it is asked to, since the SDKs take every message for a change.
func watch(p *peer, box *sandbox.Sandbox) error {
	var watches sync.WaitGroup
	defer watches.Wait()
	receive(p, func(r struct {
		Action, Path string
		Confirm      bool
	},
	) error {
		if r.Action != "watch" {
			return classroom.Errorf(classroom.Invalid, "The only \"action\" is \"watch\".")
		}
		name := cmp.Or(r.Path, vmm.Workspace)
		began := func() error {
			if !r.Confirm {
				return nil
			}
			return p.send(object{"type": "watching", "path": name})
		}
		watches.Go(func() {
			// A client that is only listening would otherwise wait for ever.
			defer p.Close()
			p.refuse(box.Watch(p.Context(), name, began, func(change vmm.Change) error {
				message := object{"type": "change", "path": change.Path, "event": change.Kind, "timestamp": timestamp(time.Now())}
				if change.From != "" {
					message["old_path"] = change.From
				}
				return p.send(message)
			}))
		})
		return nil
	})
	return nil
}

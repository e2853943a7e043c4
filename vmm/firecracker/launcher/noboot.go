package launcher

import (
	"encoding/json"
	"os"
	"strings"

	"sparkler/vmm/firecracker/internal/vmdir"
)

// noBootRecord spares a host whose /dev/kvm cannot run a guest the wait at each start.
type noBootRecord struct {
	Host   string `json:"host"`
	Reason string `json:"reason"`
}

// circumstances change with the identity, and with a restart of the host, which
// is when a setting of its firmware or hypervisor takes effect.
func (h *host) circumstances() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return digest(h.key, boot)
}

// noBoot returns why the last guest failed to boot, if that still says something.
func (h *host) noBoot() string {
	var record noBootRecord
	text, err := os.ReadFile(h.dir.NoBoot())
	if err != nil || json.Unmarshal(text, &record) != nil || record.Host != h.circumstances() {
		return ""
	}
	return record.Reason
}

func (h *host) recordNoBoot(cause error) error {
	reason, _, _ := strings.Cut(cause.Error(), "; its console:")
	text, err := json.Marshal(noBootRecord{Host: h.circumstances(), Reason: reason})
	if err != nil {
		return err
	}
	return vmdir.WriteFile(h.dir.NoBoot(), text, 0o644)
}

func (h *host) recordBoot() error { return os.RemoveAll(h.dir.NoBoot()) }

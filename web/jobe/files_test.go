package jobe

import "testing"

func TestTheCacheDropsTheFileThatWasUsedLongestAgo(t *testing.T) {
	cache := newFileCache(2 * (entryCost + 1))
	key := func(id string) fileKey { return fileKey{"owner", id} }
	cache.put(key("used"), []byte("0"))
	cache.put(key("used"), []byte("1"))
	cache.put(key("idle"), []byte("2"))
	cache.get(key("used"))
	cache.put(key("new"), []byte("3"))
	for id, want := range map[string]string{"used": "1", "idle": "", "new": "3"} {
		if got, _ := cache.get(key(id)); string(got) != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

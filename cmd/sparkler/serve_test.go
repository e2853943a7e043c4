package main

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sparkler/grader"
	"sparkler/vmm"
)

const servedExercise = `id: echo
title: Echo
language: python
description: Print the line that you read.
test_cases:
  - {name: Only, input: hi, expected_output: hi}
`

func servedFolder(t *testing.T, exercise string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "echo.yaml"), []byte(exercise), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestServeAsARealProcess(t *testing.T) {
	binary := buildServerBinary(t)

	t.Run("kill -9 loses no acknowledged submission", func(t *testing.T) {
		binary := serverBinary{t, binary.path}
		data := filepath.Join(t.TempDir(), "data")
		first := binary.serve("--data", data, "--exercises", servedFolder(t, servedExercise))
		printed, err := binary.command("key", "create", "script", "--data", data).Output()
		key := strings.TrimSuffix(string(printed), "\n")
		if err != nil || strings.ContainsAny(key, " \n") {
			t.Fatalf("key create printed %q, %v; want a key alone", printed, err)
		}
		type receipt struct {
			ID, Attempt int
			Status      string
			Result      grader.Result
		}
		submit := func(to *serverProcess, i int) (got receipt) {
			request := map[string]string{"key": fmt.Sprint(i), "code": "import time\ntime.sleep(0.5)\nprint(input())"}
			to.call(key, "/api/exercises/echo/submissions", request, &got)
			return got
		}
		first.call("", "/healthz", nil, new(any))
		sent := []receipt{submit(first, 0), submit(first, 1), submit(first, 2)}
		first.call(key, fmt.Sprintf("/api/submissions/%d?wait=50", sent[0].ID), nil, new(any))
		if err := first.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = first.Wait()

		second := binary.serve("--data", data)
		for i, before := range sent {
			var got receipt
			second.call(key, fmt.Sprintf("/api/submissions/%d?wait=50", before.ID), nil, &got)
			if got.Status != "graded" || got.Result.Score != 100 || got.Attempt != i+1 || submit(second, i).ID != before.ID {
				t.Errorf("got %+v, want attempt %d graded 100, and only once", got, i+1)
			}
		}
		const code, link = `Class code +(\S+)`, `/setup\?token=(\w+)`
		if first.find(code) != second.find(code) || first.find(link) == second.find(link) {
			t.Errorf("got %s and then %s, want the same class code and a new link", first.banner, second.banner)
		}
		if err := errors.Join(second.Process.Signal(syscall.SIGTERM), second.Wait()); err != nil {
			t.Errorf("stopping: got %v, want exit status 0", err)
		}
	})

	t.Run("a refusal to start names its cause", func(t *testing.T) {
		binary := serverBinary{t, binary.path}
		data := t.TempDir()
		address := strings.TrimPrefix(binary.serve("--data", data).url, "http://")
		binary.wantRefusal("is already in use", "serve", "--data", t.TempDir(), "--listen", address)
		binary.wantRefusal("another Sparkler server", "serve", "--data", data)
		binary.wantRefusal("HOST:PORT", "serve", "--data", data, "--listen", "8080")
		binary.wantRefusal("echo.yaml:7", "serve", "--data", data, "--exercises", servedFolder(t, servedExercise+"time_limt: 2\n"))
	})
}

func TestServeWidensToTheNetworkOnlyWhenAsked(t *testing.T) {
	for _, lan := range []bool{false, true} {
		listener, err := listen(t.Context(), "127.0.0.1:0", lan)
		if err != nil {
			t.Fatal(err)
		}
		_ = listener.Close()
		if got := netip.MustParseAddrPort(listener.Addr().String()).Addr(); got.IsUnspecified() != lan || got.IsLoopback() == lan {
			t.Errorf("lan %v: got %v", lan, got)
		}
	}
}

func TestServePrintsAnAddressThatTheClassCanType(t *testing.T) {
	v4, v6 := netip.MustParseAddr("192.0.2.7"), netip.MustParseAddr("2001:db8::7")
	for _, c := range []struct {
		bound      string
		interfaces []netip.Addr
		own        string
		class      []string
	}{
		{"127.0.0.1:81", []netip.Addr{v4}, "http://127.0.0.1:81", nil},
		{"[::]:81", []netip.Addr{v6, v4}, "http://127.0.0.1:81", []string{"http://192.0.2.7:81"}},
		{"[::]:81", []netip.Addr{v6}, "http://127.0.0.1:81", []string{"http://[2001:db8::7]:81"}},
		{"192.0.2.9:81", []netip.Addr{v4}, "http://192.0.2.9:81", []string{"http://192.0.2.9:81"}},
	} {
		own, class := addresses(net.TCPAddrFromAddrPort(netip.MustParseAddrPort(c.bound)), c.interfaces)
		if own != c.own || !slices.Equal(class, c.class) {
			t.Errorf("%s: got %s and %v, want %s and %v", c.bound, own, class, c.own, c.class)
		}
	}
}

func TestServeSaysWhatIsWeakOrMissing(t *testing.T) {
	got := banner{
		isolation: vmm.Isolation{Name: "jail", Weaknesses: []string{"Memory is polled."}},
		languages: []grader.Language{{Name: "Java", Install: "apt install a-jdk"}},
	}.String()
	for _, want := range []string{"jail", "Memory is polled.", "Java is unavailable", "apt install a-jdk"} {
		if !strings.Contains(got, want) || strings.Contains(got, "/setup") {
			t.Errorf("got %s, want %q and no setup link", got, want)
		}
	}
}

package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom/authoring"
	"sparkler/exercises"
)

const (
	// maxPushTime covers the check of many slow tests.
	maxPushTime   = 15 * time.Minute
	maxPushAnswer = 16 << 20
	// maxPushWaits is how often one exercise waits for a server that asks it to.
	maxPushWaits = 10
	maxPushWait  = time.Minute
)

// pushServer is the one address that is ever sent the key.
type pushServer struct {
	address, key string
	client       *http.Client
	// course is the title that the server last answered with.
	course string
}

func (c *pushCmd) connect() (pushServer, error) {
	address, err := url.Parse(c.Server)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.User != nil || address.RawQuery != "" {
		return pushServer{}, errors.New("--server must be an address such as https://sparkler.example.edu")
	}
	query := url.Values{"publish": {strconv.FormatBool(!c.NoPublish)}}
	if c.Course != 0 {
		query.Set("course", strconv.FormatInt(c.Course, 10))
	}
	address = address.JoinPath("api", "library")
	address.RawQuery = query.Encode()

	// A proxy reads what passes over plain HTTP, but only tunnels HTTPS.
	transport := &http.Transport{}
	if address.Scheme == "https" {
		transport.Proxy = http.ProxyFromEnvironment
	} else if ip, _ := netip.ParseAddr(address.Hostname()); !ip.IsLoopback() && address.Hostname() != "localhost" {
		fmt.Fprintln(os.Stderr, "Warning: over plain HTTP, others on the network can read the key.")
	}
	return pushServer{address: address.String(), key: strings.TrimSpace(c.Key), client: &http.Client{
		Transport: transport, Timeout: maxPushTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (s *pushServer) put(ctx context.Context, e *exercises.Exercise) (authoring.Outcome, error) {
	var body bytes.Buffer
	archive := zip.NewWriter(&body)
	if err := errors.Join(e.Pack(archive, "exercise", time.Now()), archive.Close()); err != nil {
		return authoring.Outcome{}, err
	}
	for waits := 0; ; waits++ {
		outcome, wait, err := s.send(ctx, body.Bytes())
		if wait <= 0 || waits == maxPushWaits {
			return outcome, err
		}
		select {
		case <-ctx.Done():
			return outcome, ctx.Err()
		case <-time.After(min(wait, maxPushWait)):
		}
	}
}

// send also returns how long the server asks to be left before another try.
func (s *pushServer) send(ctx context.Context, archive []byte) (none authoring.Outcome, wait time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address, bytes.NewReader(archive))
	if err != nil {
		return none, 0, err
	}
	request.Header.Set("Authorization", "Bearer "+s.key)
	request.Header.Set("Content-Type", "application/zip")
	response, err := s.client.Do(request)
	if err != nil {
		return none, 0, err
	}
	defer response.Body.Close()
	if to := response.Header.Get("Location"); to != "" {
		return none, 0, fmt.Errorf("the server redirects to %.200q, where the key was not sent; give the final address as --server", to)
	}
	var answer struct {
		Course    string              `json:"course"`
		Exercises []authoring.Outcome `json:"exercises"`
		Error     string              `json:"error"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxPushAnswer)).Decode(&answer)
	switch {
	case err == nil && answer.Error != "":
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return none, time.Duration(seconds) * time.Second, fmt.Errorf("the server says: %s", printable(answer.Error))
	case err != nil || len(answer.Exercises) != 1:
		return none, 0, fmt.Errorf("the answer (status %d) is not Sparkler's; is --server right?", response.StatusCode)
	}
	s.course = answer.Course
	return answer.Exercises[0], 0, nil
}

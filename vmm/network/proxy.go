package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"sync/atomic"
	"time"

	"sparkler/vmm"
)

const (
	// ProxyPort is where the proxy listens within a sandbox.
	ProxyPort = 3128
	// DefaultBytes is what one sandbox may send and receive together, unless the operator says otherwise.
	DefaultBytes = 1024 * vmm.MB

	maxHeader = 64 << 10
	// maxRequests bounds the requests and tunnels of all a proxy's sandboxes at once.
	maxRequests = 1024
	// maxLinkRequests bounds those of one sandbox at once. An agent that keeps its own limit stays well below it.
	maxLinkRequests = 64
	// maxTotal bounds the requests and tunnels of one sandbox.
	maxTotal = 20_000
	idleTime = 2 * time.Minute
	lifeTime = 30 * time.Minute
)

// Proxy lets sandboxes reach what its rules allow. A nil Proxy allows nothing.
type Proxy struct {
	Rules Rules
	Guard Guard
	// Bytes bounds the traffic of each Link. Zero means DefaultBytes.
	Bytes int64
	busy  atomic.Int32
}

// Enabled reports whether the operator has allowed anything.
func (p *Proxy) Enabled() bool { return p != nil && len(p.Rules) > 0 }

// Env is what a process needs in its environment to find the proxy.
func Env() []string {
	address := fmt.Sprint("http://127.0.0.1:", ProxyPort)
	return []string{
		"http_proxy=" + address, "https_proxy=" + address, "HTTP_PROXY=" + address, "HTTPS_PROXY=" + address,
		"no_proxy=localhost,127.0.0.1", "NO_PROXY=localhost,127.0.0.1", "NODE_USE_ENV_PROXY=1",
	}
}

// Link is one sandbox's way out.
type Link struct {
	proxy *Proxy
	// left and requests count down to the link's limits.
	left, requests atomic.Int64
	busy           atomic.Int32
	refused        atomic.Pointer[func(error)]
	end            context.CancelFunc
	done           chan struct{}
}

// Attach serves a sandbox until it ends or is paused, or the link is closed. ctx bounds the start alone.
func (p *Proxy) Attach(ctx context.Context, sandbox *vmm.Sandbox) (*Link, error) {
	if !p.Enabled() {
		return nil, fmt.Errorf("%w: the operator has allowed no network", ErrRefused)
	}
	listener, err := Listen(ctx, sandbox, ProxyPort)
	if err != nil {
		return nil, err
	}
	return p.serve(listener), nil
}

func (p *Proxy) serve(listener net.Listener) *Link {
	life, end := context.WithCancel(context.Background())
	l := &Link{proxy: p, end: end, done: make(chan struct{})}
	l.left.Store(cmp.Or(p.Bytes, DefaultBytes))
	l.requests.Store(maxTotal)
	transport := p.Guard.Transport()
	transport.DialContext, transport.DisableCompression = l.dial, true
	silent := slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	forward := &httputil.ReverseProxy{
		// The request already names its host, and so cannot give another in a header.
		Rewrite:   func(*httputil.ProxyRequest) {},
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { l.fail(w, err) },
	}
	var conns sync.WaitGroup
	server := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { l.handle(w, r, forward) }),
		ReadHeaderTimeout: idleTime, IdleTimeout: idleTime, ReadTimeout: lifeTime, WriteTimeout: lifeTime,
		MaxHeaderBytes: maxHeader, ErrorLog: silent,
		BaseContext: func(net.Listener) context.Context { return life },
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				conns.Add(1)
			case http.StateClosed, http.StateHijacked:
				conns.Done()
			}
		},
	}
	context.AfterFunc(life, func() { _ = server.Close() })
	go func() {
		defer close(l.done)
		_ = server.Serve(listener)
		end()
		conns.Wait()
		transport.CloseIdleConnections()
	}()
	return l
}

// OnRefusal has tell called for each request that the proxy turns down or cannot deliver.
func (l *Link) OnRefusal(tell func(error)) { l.refused.Store(&tell) }

// Close ends the link and its connections.
func (l *Link) Close() {
	l.end()
	<-l.done
}

func (l *Link) handle(w http.ResponseWriter, r *http.Request, forward http.Handler) {
	busy, own := l.proxy.busy.Add(1), l.busy.Add(1)
	defer l.proxy.busy.Add(-1)
	defer l.busy.Add(-1)
	ctx, cancel := context.WithTimeout(r.Context(), lifeTime)
	defer cancel()
	switch err := l.proxy.Rules.Check(r); {
	case r.Method != http.MethodConnect && r.URL.Scheme != "http" && r.URL.Scheme != "https":
		http.Error(w, "sparkler: this is a proxy for HTTP and HTTPS", http.StatusBadRequest)
	case l.requests.Add(-1) < 0:
		l.fail(w, fmt.Errorf("%w: the sandbox has made its %d requests", ErrRefused, maxTotal))
	case err != nil:
		l.fail(w, err)
	case busy > maxRequests || own > maxLinkRequests:
		http.Error(w, "sparkler: the proxy is busy", http.StatusServiceUnavailable)
	case r.Method == http.MethodConnect:
		l.tunnel(ctx, w, r)
	default:
		// An upgraded connection would carry requests that nobody checks.
		r.Header.Del("Upgrade")
		r.Host = r.URL.Host
		forward.ServeHTTP(w, r.WithContext(ctx))
	}
}

func (l *Link) fail(w http.ResponseWriter, err error) {
	l.tell(err)
	status := http.StatusBadGateway
	if errors.Is(err, ErrRefused) {
		status = http.StatusForbidden
	}
	http.Error(w, "sparkler: "+err.Error(), status)
}

func (l *Link) tell(err error) {
	if tell := l.refused.Load(); tell != nil && !errors.Is(err, context.Canceled) {
		(*tell)(err)
	}
}

func (l *Link) spend(n int) error {
	if l.left.Add(-int64(n)) < 0 {
		return fmt.Errorf("%w: the sandbox has used its %d MB of traffic", ErrRefused, cmp.Or(l.proxy.Bytes, DefaultBytes)/vmm.MB)
	}
	return nil
}

func (l *Link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if err := l.spend(1); err != nil {
		return nil, err
	}
	conn, err := l.proxy.Guard.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return metered{conn, l}, nil
}

// metered is a connection to the outside. It ends when it is idle, or its link's bytes are spent.
type metered struct {
	net.Conn
	link *Link
}

func (m metered) Read(p []byte) (int, error) {
	_ = m.SetDeadline(time.Now().Add(idleTime))
	n, err := m.Conn.Read(p)
	if spent := m.link.spend(n); spent != nil {
		return 0, spent
	}
	return n, err
}

func (m metered) Write(p []byte) (int, error) {
	if err := m.link.spend(len(p)); err != nil {
		return 0, err
	}
	_ = m.SetDeadline(time.Now().Add(idleTime))
	return m.Conn.Write(p)
}

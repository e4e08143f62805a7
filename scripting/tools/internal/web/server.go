// Package web serves the sandbox's page and carries messages to and from it.
// It knows nothing of the engine: package session joins the two.
//
// The game's goroutine reads [Server.Events] and calls [Page.Send], and neither
// ever waits for a browser.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

// Options says where to listen and what to serve.
type Options struct {
	// Host is the address to listen on. The default is 127.0.0.1.
	Host string
	// Port is tried first. If it is 0 or busy, the system picks one.
	Port int
	// Assets holds the project's images and sounds. It is read from several goroutines.
	Assets fs.FS
	// Debugger, if set, serves each debugger that connects, on a goroutine of its own. Close ends its connection.
	Debugger func(net.Conn)
}

// Server is a listening sandbox.
type Server struct {
	guard   guard
	address string
	http    http.Server
	events  chan Event
	closing context.Context
	cancel  context.CancelFunc

	mu      sync.Mutex // orders the start of a socket with Close
	running sync.WaitGroup
}

// Listen bundles the page and starts to serve it.
func Listen(options Options) (*Server, error) {
	if options.Host == "" {
		options.Host = "127.0.0.1"
	}
	token := rand.Text()
	files, err := bundle(token)
	if err != nil {
		return nil, err
	}
	listener, err := listen(options.Host, options.Port)
	if err != nil {
		return nil, err
	}
	bound := listener.Addr().(*net.TCPAddr)
	s := &Server{
		guard:   guard{token: token, host: options.Host, loopback: bound.IP.IsLoopback()},
		address: net.JoinHostPort(options.Host, strconv.Itoa(bound.Port)),
		events:  make(chan Event, 256),
	}
	if bound.IP.IsUnspecified() {
		s.address = net.JoinHostPort("localhost", strconv.Itoa(bound.Port))
	}
	s.closing, s.cancel = context.WithCancel(context.Background())

	routes := http.NewServeMux()
	for pattern, file := range files {
		routes.Handle("GET "+pattern, file)
	}
	routes.Handle("GET /asset", assetFiles{options.Assets})
	routes.HandleFunc("GET /socket", s.socket(s.servePage))
	if options.Debugger != nil {
		routes.HandleFunc("GET "+debuggerPath, s.serveDebugger(options.Debugger))
	}
	s.http = http.Server{Handler: s.guard.protect(routes), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	s.running.Go(func() { _ = s.http.Serve(listener) }) // it ends with Close
	return s, nil
}

func listen(host string, port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil && port != 0 {
		listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
	}
	var cause *net.OpError
	if errors.As(err, &cause) {
		return nil, fmt.Errorf("cannot listen on %s: %w", host, cause.Err)
	}
	return listener, err
}

// URL is the page's address, with this run's token.
func (s *Server) URL() string {
	return (&url.URL{Scheme: "http", Host: s.address, Path: "/", RawQuery: "token=" + s.guard.token}).String()
}

// Loopback reports whether only this machine can connect.
func (s *Server) Loopback() bool { return s.guard.loopback }

// Events gives what the pages do, in order for each page.
func (s *Server) Events() <-chan Event { return s.events }

// Close drops every connection and waits for the server's goroutines.
func (s *Server) Close() error {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	err := s.http.Close()
	s.running.Wait()
	return err
}

package web

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, options Options) *Server {
	t.Helper()
	s, err := Listen(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// get asks s, whatever the Host header says. TOKEN in target stands for the right token.
func get(t *testing.T, s *Server, target string, header map[string]string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), "GET", "http://"+s.address+strings.ReplaceAll(target, "TOKEN", s.guard.token), nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusSwitchingProtocols {
		return response, ""
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response, string(body)
}

func nextEvent(t *testing.T, s *Server, want EventKind) Event {
	t.Helper()
	select {
	case event := <-s.Events():
		if event.Kind != want {
			t.Fatalf("got event %+v, want kind %d", event, want)
		}
		return event
	case <-time.After(time.Minute):
		t.Fatalf("no event of kind %d", want)
		return Event{}
	}
}

func join(t *testing.T, s *Server) (*websocket.Conn, *Page) {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), "ws://"+s.address+"/socket?token="+s.guard.token, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn, nextEvent(t, s, Joined).Page
}

func say(t *testing.T, conn *websocket.Conn, text string) {
	t.Helper()
	if err := conn.Write(t.Context(), websocket.MessageText, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func TestServesTheBundledPage(t *testing.T) {
	s := start(t, Options{})
	if address, _ := url.Parse(s.URL()); address.Hostname() != "127.0.0.1" || !s.Loopback() {
		t.Errorf("the default address is %s", s.URL())
	}
	for target, want := range map[string][2]string{
		"/":         {"text/html", "/main.js?token=" + s.guard.token},
		"/main.js":  {"text/javascript", "sampler2DShadow"},
		"/main.css": {"text/css", "#inspector"},
		"/logo.svg": {"image/svg+xml", "<svg"},
	} {
		response, body := get(t, s, target+"?token=TOKEN", nil)
		if kind := response.Header.Get("Content-Type"); !strings.HasPrefix(kind, want[0]) || !strings.Contains(body, want[1]) {
			t.Errorf("%s: got %s of type %q, want %s with %q", target, response.Status, kind, want[0], want[1])
		}
		if !strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s has no content policy", target)
		}
	}
}

func TestGuardsEveryRoute(t *testing.T) {
	s := start(t, Options{Assets: fstest.MapFS{"a.wav": {}}})
	for _, c := range []struct {
		name, token, host, origin string
		refusal                   string
	}{
		{name: "own page", token: "TOKEN", origin: "http://" + s.address},
		{name: "no origin", token: "TOKEN"},
		{name: "forwarded port", token: "TOKEN", host: "localhost:9", origin: "http://localhost:9"},
		{name: "IPv6", token: "TOKEN", host: "[::1]:9"},
		{name: "no token", refusal: "token"},
		{name: "longer token", token: "TOKENx", refusal: "token"},
		{name: "another run's token", token: start(t, Options{}).guard.token, refusal: "token"},
		{name: "other name", token: "TOKEN", host: "game.test", origin: "http://game.test", refusal: "host name"},
		{name: "name that starts alike", token: "TOKEN", host: "localhost.game.test", refusal: "host name"},
		{name: "other address", token: "TOKEN", host: "192.0.2.1", refusal: "host name"},
		{name: "other site", token: "TOKEN", origin: "http://game.test", refusal: "other sites"},
		{name: "other local port", token: "TOKEN", origin: "http://127.0.0.1:9", refusal: "other sites"},
		{name: "opaque origin", token: "TOKEN", origin: "null", refusal: "other sites"},
	} {
		for _, route := range []string{"/?", "/main.js?", "/asset?path=a.wav&", "/socket?"} {
			response, body := get(t, s, route+"token="+c.token, map[string]string{
				"Host": c.host, "Origin": c.origin, "Connection": "Upgrade", "Upgrade": "websocket",
				"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
			})
			refused := response.StatusCode == http.StatusForbidden && strings.Contains(body, c.refusal)
			if c.refusal == "" && response.StatusCode >= 300 || c.refusal != "" && !refused {
				t.Errorf("%s at %s: got %s %.80q, want refusal %q", c.name, route, response.Status, body, c.refusal)
			}
		}
	}
}

func TestOpenServerTakesAddressesButNotStrangeNames(t *testing.T) {
	g := guard{host: "desk.test"}
	for host, want := range map[string]bool{"192.0.2.1:80": true, "desk.test:80": true, "game.test:80": false} {
		if got := g.knowsHost(host); got != want {
			t.Errorf("knowsHost(%q) = %v", host, got)
		}
	}
}

func TestServesOnlySoundsAndImagesInTheProject(t *testing.T) {
	s := start(t, Options{Assets: fstest.MapFS{"sounds/Hit 1.WAV": {Data: []byte("RIFF")}, "a.png": {Data: []byte("RIFF")}, "player.ts": {}, "folder.wav/a": {}}})
	for name, want := range map[string]int{
		"sounds/Hit 1.WAV": 200, "./sounds/Hit 1.WAV": 200, "a.png": 200, "missing.wav": 404, "folder.wav": 404,
		"player.ts": 403, "../a.wav": 403, "sounds/../../a.wav": 403, "/a.wav": 403, `..\a.wav`: 403, "": 403,
	} {
		response, body := get(t, s, "/asset?token=TOKEN&path="+url.QueryEscape(name), nil)
		if response.StatusCode != want || want == 200 && body != "RIFF" {
			t.Errorf("%q: got %s %q, want %d", name, response.Status, body, want)
		}
	}
}

func TestBusyPortPicksAnother(t *testing.T) {
	first := start(t, Options{})
	_, digits, _ := net.SplitHostPort(first.address)
	port, _ := strconv.Atoi(digits)
	second := start(t, Options{Port: port})
	if response, _ := get(t, second, "/?token=TOKEN", nil); second.address == first.address || response.StatusCode != 200 {
		t.Errorf("beside %s, got %s at %s", first.address, response.Status, second.address)
	}
}

func TestRequestsAreBounded(t *testing.T) {
	s := start(t, Options{})
	sized := func(size int) string { return `{"do":"` + strings.Repeat("x", size-len(`{"do":""}`)) + `"}` }
	for text, want := range map[string]websocket.StatusCode{
		sized(maxRequestBytes + 2): websocket.StatusMessageTooBig,
		`{"do":`:                   websocket.StatusUnsupportedData,
	} {
		conn, _ := join(t, s)
		say(t, conn, sized(maxRequestBytes))
		nextEvent(t, s, Asked)
		say(t, conn, text)
		if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != want {
			t.Errorf("after %.20s: got %v, want %v", text, err, want)
		}
		nextEvent(t, s, Left)
	}
}

func TestStalledPageSkipsToThePresent(t *testing.T) {
	s := start(t, Options{})
	conn, page := join(t, s)
	var feed Feed
	send := func(step int) {
		if err := page.Send(State{Status: &Status{Step: step}}, nil, &feed); err != nil {
			t.Fatal(err)
		}
	}
	readStep := func() int {
		var update struct{ Status Status }
		_, text, err := conn.Read(t.Context())
		if err != nil || json.Unmarshal(text, &update) != nil {
			t.Fatalf("got %q, %v", text, err)
		}
		if kind, _, err := conn.Read(t.Context()); kind != websocket.MessageBinary {
			t.Fatalf("no frame follows the update: %v", err)
		}
		return update.Status.Step
	}
	for step := range 10_000 {
		send(step)
	}
	for want := range window {
		if got := readStep(); got != want {
			t.Fatalf("got step %d, want %d", got, want)
		}
	}
	say(t, conn, `{"do":"next"}`)
	say(t, conn, `{"do":"pause"}`)
	nextEvent(t, s, Asked) // so the message before it has been read
	send(10_000)
	if got := readStep(); got != 10_000 {
		t.Errorf("after the stall, got step %d", got)
	}
}

func TestCloseDropsOpenSockets(t *testing.T) {
	s := start(t, Options{})
	conn, _ := join(t, s)
	for range cap(s.events) + 10 { // more than nobody reads
		say(t, conn, `{"do":"step"}`)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := conn.Read(t.Context()); err == nil {
		t.Error("the socket is still open")
	}
}

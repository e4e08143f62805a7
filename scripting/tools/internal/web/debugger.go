package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"
)

// debuggerPath is the socket through which a debugger attaches. It is behind the same guard as the page.
const debuggerPath = "/debugger"

// dialPatience is how long a game may take to answer, which it does whatever its scripts are doing.
const dialPatience = 15 * time.Second

func (s *Server) serveDebugger(serve func(net.Conn)) http.HandlerFunc {
	return s.socket(func(conn *websocket.Conn) {
		serve(websocket.NetConn(s.closing, conn, websocket.MessageBinary))
	})
}

// DialDebugger connects to the [Options.Debugger] of the server whose page is at an address.
// Its errors leave out the token, since an editor may log them.
func DialDebugger(ctx context.Context, address string) (net.Conn, error) {
	page, err := url.Parse(address)
	if err != nil || page.Scheme != "http" || page.Host == "" {
		return nil, errors.New("the url is not the address that a running game prints, such as http://127.0.0.1:7373/?token=ABC")
	}
	page.Path, page.Fragment = debuggerPath, ""
	dialing, cancel := context.WithTimeout(ctx, dialPatience)
	defer cancel()
	// The token goes to that address alone: through no proxy, and after no redirection.
	client := &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	conn, response, err := websocket.Dial(dialing, page.String(), &websocket.DialOptions{HTTPClient: client})
	var cause *net.OpError
	switch {
	case err == nil:
		return websocket.NetConn(ctx, conn, websocket.MessageBinary), nil
	case errors.As(err, &cause):
		return nil, fmt.Errorf("no game answers at %s: %w", page.Host, cause.Err)
	case response == nil:
		return nil, fmt.Errorf("no game answers at %s", page.Host)
	case response.StatusCode == http.StatusForbidden:
		return nil, fmt.Errorf("the game at %s refused the url's token or host name; each run has its own token, so give the whole address that it printed", page.Host)
	}
	return nil, fmt.Errorf("what answers at %s is not a game that can be debugged (%s)", page.Host, response.Status)
}

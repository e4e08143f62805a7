package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// The page loads nothing from elsewhere, runs no inline code and cannot be framed.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard keeps other sites and other users away from a socket that can run code and write files.
type guard struct {
	token    string
	host     string // as the user gave it
	loopback bool
}

func (g guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if reason := g.refusal(r); reason != "" {
			http.Error(w, reason, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (g guard) refusal(r *http.Request) string {
	switch origin := r.Header.Get("Origin"); {
	case !g.knowsHost(r.Host):
		return "The sandbox does not answer to this host name. Open the address that it printed."
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
		return "The sandbox does not answer other sites."
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(g.token)) != 1:
		return "This address lacks the token of the running sandbox. Open the address that it printed."
	}
	return ""
}

// knowsHost refuses other people's names, which their DNS could point at this
// machine. Any port will do, so that a forwarded one works.
func (g guard) knowsHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || !g.loopback
	}
	return strings.EqualFold(host, "localhost") || strings.EqualFold(host, g.host)
}

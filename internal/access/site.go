package access

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// KnownHost reports whether a Host header is one that no outside site can have
// pointed here, as DNS rebinding does: an address, localhost, a name without a
// dot such as a container's, or one of the allowed names.
func KnownHost(header string, allowed []string) bool {
	host := header
	if name, _, err := net.SplitHostPort(header); err == nil {
		host = name
	}
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return true
	}
	host = strings.ToLower(host)
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") ||
		slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, host) })
}

// FromOtherSite reports whether a browser sent the request for a page of another origin.
func FromOtherSite(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin", "none":
		return false
	case "":
		// Older browsers, and all of them over plain HTTP beyond loopback, send only Origin.
		origin := r.Header.Get("Origin")
		if origin == "" {
			return false
		}
		page, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(page.Host, r.Host)
	}
	return true
}

package config

import (
	"errors"
	"fmt"
	"net"

	"guildgraph/game"
)

// Serve holds the settings of the HTTP service.
type Serve struct {
	Listen string `json:"listen"`
	// Servers are the game servers to answer for; none means all.
	Servers []string `json:"servers"`
	// KeyFile holds an admin key to accept. Without it, a service that finds no key makes one, under the data folder.
	KeyFile string `json:"key_file"`
	// AllowUnauthenticated lets anyone in, on any address, while there is no valid key but the one that the service made.
	AllowUnauthenticated bool `json:"allow_unauthenticated"`
	// AllowedHosts are domain names that the service answers to without keys.
	AllowedHosts []string `json:"allowed_hosts"`

	// TLSCert and TLSKey are PEM files. With them the service speaks HTTPS only.
	TLSCert string `json:"tls_cert"`
	TLSKey  string `json:"tls_key"`

	// MaxBodyBytes bounds a JSON request, and MaxLogBytes a log as it is sent.
	MaxBodyBytes int64 `json:"max_body_bytes"`
	MaxLogBytes  int64 `json:"max_log_bytes"`
	// RateLimit is in requests a second, for each key or else each address; 0 is no limit.
	RateLimit float64 `json:"rate_limit"`
	// TimeoutSeconds bounds a request, and SyncTimeoutSeconds one that syncs or erases.
	TimeoutSeconds     int `json:"timeout_seconds"`
	SyncTimeoutSeconds int `json:"sync_timeout_seconds"`
	// IdleTimeoutSeconds is how long a keep-alive connection may stay idle.
	IdleTimeoutSeconds int `json:"idle_timeout_seconds"`
	// LogRequests logs every request. Without it, only the service's own failures are.
	LogRequests bool `json:"log_requests"`
	// LogFormat is json or text.
	LogFormat string `json:"log_format"`

	// Templates is a folder of the sentences that players see, with a file for each language.
	Templates string `json:"templates"`
	// RejectionDays is how long a guild and a player whom it rejected stay out of each other's lists.
	RejectionDays int `json:"rejection_days"`
}

func defaultServe() Serve {
	return Serve{
		Listen: "127.0.0.1:8080", MaxBodyBytes: 1 << 20, MaxLogBytes: 64 << 20,
		TimeoutSeconds: 30, SyncTimeoutSeconds: 600, IdleTimeoutSeconds: 120, LogRequests: true, LogFormat: "json", RejectionDays: 14,
	}
}

func (s Serve) validate() error {
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return fmt.Errorf("serve.listen must be an address and a port, such as 127.0.0.1:8080, not %q", s.Listen)
	}
	switch {
	case (s.TLSCert == "") != (s.TLSKey == ""):
		return errors.New("serve.tls_cert and serve.tls_key go together: set both or neither")
	case s.MaxBodyBytes < 1 || s.MaxLogBytes < 1:
		return errors.New("serve.max_body_bytes and serve.max_log_bytes must be at least 1")
	case !(s.RateLimit >= 0 && s.RateLimit <= 1e9):
		return errors.New("serve.rate_limit must be a number of requests a second, or 0 for no limit")
	case s.TimeoutSeconds < 1 || s.SyncTimeoutSeconds < 1 || s.IdleTimeoutSeconds < 1:
		return errors.New("serve.timeout_seconds, serve.sync_timeout_seconds and serve.idle_timeout_seconds must be at least 1")
	case s.RejectionDays < 0 || s.RejectionDays > game.MaxRejectionDays:
		return fmt.Errorf("serve.rejection_days must be from 0 to %d, not %d", game.MaxRejectionDays, s.RejectionDays)
	case s.LogFormat != "json" && s.LogFormat != "text":
		return fmt.Errorf("serve.log_format must be json or text, not %q", s.LogFormat)
	}
	return nil
}

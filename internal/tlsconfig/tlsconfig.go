// Package tlsconfig makes a client's TLS configuration from its settings.
package tlsconfig

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
)

// Settings are the same under each Section of the configuration. The files are PEM.
type Settings struct {
	Section                               string
	Enabled                               bool
	CAFile, CertFile, KeyFile, ServerName string
}

// Client returns nil if the settings ask for a plain connection.
func Client(s Settings) (*tls.Config, error) {
	if !s.Enabled && s.CertFile+s.KeyFile+s.CAFile+s.ServerName == "" {
		return nil, nil
	}
	c := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: s.ServerName}
	if s.CAFile != "" {
		pem, err := os.ReadFile(s.CAFile)
		if err != nil {
			return nil, fmt.Errorf("%s.ca_file: %w", s.Section, err)
		}
		c.RootCAs = x509.NewCertPool()
		if !c.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s.ca_file: %s holds no PEM certificate", s.Section, s.CAFile)
		}
	}
	if (s.CertFile == "") != (s.KeyFile == "") {
		return nil, fmt.Errorf("a client certificate needs both %[1]s.cert_file and %[1]s.key_file", s.Section)
	}
	if s.CertFile == "" {
		return c, nil
	}
	// Read for each new connection, so that a renewed certificate needs no restart.
	c.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load %[1]s.cert_file and %[1]s.key_file: %w", s.Section, err)
		}
		return &certificate, nil
	}
	_, err := c.GetClientCertificate(nil)
	return c, err
}

// IsLocal reports whether a host, or the path of a socket, is on this machine. Any other needs verified TLS by default.
func IsLocal(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost") || filepath.IsAbs(host)
}

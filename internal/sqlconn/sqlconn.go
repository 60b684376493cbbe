// Package sqlconn turns a database's URL into a driver's settings, for reading logs and for writing exports.
// Off loopback they require verified TLS, unless the URL says otherwise. No error holds a password.
package sqlconn

import (
	"crypto/tls"
	"errors"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"guildgraph/game"
)

// Timeout bounds an attempt to connect.
const Timeout = 15 * time.Second

// ErrUnverified says what to do about a database for which IsUnverified holds.
var ErrUnverified = game.Errorf(game.ErrInvalid, "the database cannot be verified by TLS; name its CA's file with sslrootcert (PostgreSQL) or ssl-ca (MySQL) "+
	"in the URL or, on a network that you trust, add sslmode=disable or ssl-mode=disabled")

// IsUnverified reports whether a connection failed for want of TLS, or of a certificate that can be trusted.
func IsUnverified(err error) bool {
	return errors.Is(err, mysql.ErrNoTLS) || errors.As(err, new(*tls.CertificateVerificationError)) ||
		strings.Contains(err.Error(), "server refused TLS") // PostgreSQL's driver has no value for this error.
}

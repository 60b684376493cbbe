package sqlconn

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"guildgraph/internal/tlsconfig"
)

// mysqlSettings are the URL's settings, named as the mysql client names them. The driver's own
// are not passed on, since some allow several statements or let the server read local files.
var mysqlSettings = []string{"user", "password", "socket", "ssl-mode", "ssl-ca"}

// MySQL reads a URL of MySQL or MariaDB.
func MySQL(u *url.URL) (*mysql.Config, error) {
	settings := u.Query()
	for key := range settings {
		if !slices.Contains(mysqlSettings, key) {
			return nil, fmt.Errorf("the URL has a setting other than %s", strings.Join(mysqlSettings, ", "))
		}
	}
	config := mysql.NewConfig()
	password, _ := u.User.Password()
	config.User, config.Passwd = cmp.Or(u.User.Username(), settings.Get("user")), cmp.Or(password, settings.Get("password"), os.Getenv("MYSQL_PWD"))
	host := cmp.Or(u.Hostname(), "localhost")
	config.Net, config.Addr = "tcp", net.JoinHostPort(host, cmp.Or(u.Port(), "3306"))
	if socket := settings.Get("socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.DBName, config.Logger = strings.TrimPrefix(u.Path, "/"), &mysql.NopLogger{}
	if err := setTLS(config, host, settings.Get("ssl-mode"), settings.Get("ssl-ca")); err != nil {
		return nil, err
	}
	return config, nil
}

func setTLS(config *mysql.Config, host, mode, caFile string) error {
	modes := map[string]string{"disabled": "false", "preferred": "preferred", "required": "skip-verify", "verify_identity": "true"}
	usual := "verify_identity"
	if config.Net == "unix" || tlsconfig.IsLocal(host) {
		usual = "preferred"
	}
	config.TLSConfig = modes[strings.ToLower(cmp.Or(mode, usual))]
	switch {
	case config.TLSConfig == "":
		return errors.New("ssl-mode must be disabled, preferred, required or verify_identity")
	case caFile == "":
		return nil
	case mode != "" && config.TLSConfig != "true":
		return errors.New("ssl-ca goes with ssl-mode=verify_identity")
	}
	certificates, err := os.ReadFile(caFile)
	if err != nil {
		return fmt.Errorf("ssl-ca: %w", err)
	}
	config.TLSConfig, config.TLS = "", &tls.Config{ServerName: host, RootCAs: x509.NewCertPool()}
	if !config.TLS.RootCAs.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("ssl-ca: %s holds no PEM certificate", caFile)
	}
	return nil
}

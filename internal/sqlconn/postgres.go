package sqlconn

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"guildgraph/internal/tlsconfig"
)

// Postgres takes libpq's settings, from the URL, PG* variables and ~/.pgpass.
func Postgres(u *url.URL) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(u.String())
	if err == nil && !u.Query().Has("sslmode") && os.Getenv("PGSSLMODE") == "" && !isLocal(config) {
		verified := *u
		verified.RawQuery = strings.TrimPrefix(u.RawQuery+"&sslmode=verify-full", "&")
		config, err = pgconn.ParseConfig(verified.String())
	}
	if parseErr, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		parseErr.ConnString = "the URL"
	}
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, Timeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "guildgraph")
	config.RuntimeParams["client_encoding"] = "UTF8"
	return config, nil
}

func isLocal(config *pgconn.Config) bool {
	return tlsconfig.IsLocal(config.Host) &&
		!slices.ContainsFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool { return !tlsconfig.IsLocal(f.Host) })
}

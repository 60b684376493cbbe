package sqltest

import (
	"cmp"
	"context"
	"crypto/x509"
	"database/sql"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/go-sql-driver/mysql"

	"guildgraph/internal/lists"
	"guildgraph/internal/testkit/localtest"
)

// MariaDB starts MariaDB. Its time zone is +05:30 and its character set latin1, so that a reader cannot rely on UTC or UTF-8.
func MariaDB(t testing.TB) *Server {
	t.Helper()
	server, install := localtest.Program(t, "MariaDB", "mariadbd", "/usr/sbin/mariadbd"), localtest.Program(t, "MariaDB", "mariadb-install-db")
	f, port := newFolder(t), strconv.Itoa(localtest.FreePorts(t, 1)[0])
	common := []string{"--no-defaults", "--datadir=" + f.path + "/data", "--skip-name-resolve",
		"--innodb-log-file-size=4M", "--innodb-buffer-pool-size=32M", "--innodb-flush-log-at-trx-commit=0", "--debug-no-sync"}
	f.run(install, append(common, "--skip-test-db")...)
	s := &Server{Scheme: "mysql", Address: "127.0.0.1:" + port}
	s.connect = func(ctx context.Context, database string) (session, error) {
		config := mysql.NewConfig()
		config.User, config.Passwd, config.Addr, config.DBName = userName, Password, s.Address, database
		config.MultiStatements, config.Logger = true, &mysql.NopLogger{}
		connector, err := mysql.NewConnector(config)
		if err != nil {
			return nil, err
		}
		db := sql.OpenDB(connector)
		conn, err := db.Conn(ctx)
		if err != nil {
			_ = db.Close()
		}
		return mariaSession{db, conn}, err
	}
	var key string
	s.Certificate, key = f.writeCertificate()
	grant := f.write("grant.sql", fmt.Sprintf("GRANT ALL ON *.* TO '%s'@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n", userName, Password))
	return f.serve(s, syscall.SIGKILL, server, append(common, "--bind-address=127.0.0.1", "--port="+port, "--socket="+f.path+"/socket",
		"--init-file="+grant, "--ssl-cert="+s.Certificate, "--ssl-key="+key, "--default-time-zone=+05:30", "--character-set-server=latin1")...)
}

// writeCertificate saves the standard library's test certificate, which is valid for 127.0.0.1.
func (f folder) writeCertificate() (certificateFile, keyFile string) {
	web := httptest.NewTLSServer(nil)
	web.Close()
	key, err := x509.MarshalPKCS8PrivateKey(web.TLS.Certificates[0].PrivateKey)
	check(f.t, err)
	return f.write("certificate.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}))),
		f.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

type mariaSession struct {
	db   *sql.DB
	conn *sql.Conn
}

func (s mariaSession) exec(ctx context.Context, statements string) error {
	_, err := s.conn.ExecContext(ctx, statements)
	return err
}

func (s mariaSession) close() {
	_ = s.conn.Close()
	_ = s.db.Close()
}

func (s mariaSession) rows(ctx context.Context, query string) (lines []string, _ error) {
	rows, err := s.conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	for err == nil && rows.Next() {
		cells := lists.Map(names, func(string) any { return new(string) })
		err = rows.Scan(cells...)
		lines = append(lines, strings.Join(lists.Map(cells, func(cell any) string { return *cell.(*string) }), " "))
	}
	return lines, cmp.Or(err, rows.Err())
}

package localdb

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Password returns the password of User. There is one from the first start on.
func (db *DB) Password() (string, error) {
	text, err := os.ReadFile(db.path(passwordFile))
	if err != nil {
		return "", fmt.Errorf("cannot read the database's password (if the file is lost, `guildgraph db stop` and `guildgraph db start` make a new one): %w", err)
	}
	return strings.TrimSpace(string(text)), nil
}

// ensurePassword makes a password if there is none. The server must be down.
func (db *DB) ensurePassword() error {
	password, err := db.Password()
	if errors.Is(err, os.ErrNotExist) || err == nil && password == "" {
		password = rand.Text()
		// Neo4j takes a first password only into a new system database,
		// which holds the users and nothing of the graph.
		if err = db.setAside("system"); err == nil {
			err = writePrivate(db.path(passwordFile), password+"\n")
		}
	}
	if err != nil {
		return err
	}
	return writePrivate(db.path("data", "dbms", "auth.ini"), firstUser(password))
}

// firstUser returns the record that `neo4j-admin dbms set-initial-password` writes.
// That tool would take seconds, and the password as an argument for `ps` to show.
func firstUser(password string) string {
	const rounds = 1024
	salt := rand.Text()
	hash := sha256.Sum256([]byte(salt + password))
	for range rounds - 1 {
		hash = sha256.Sum256(hash[:])
	}
	return fmt.Sprintf("%s:SHA-256,%x,%x,%d:\n", User, hash, salt, rounds)
}

// writePrivate replaces a file in one step with one that only its owner reads.
func writePrivate(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

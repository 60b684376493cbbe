package access

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"guildgraph/game"
)

const (
	// firstKeyName is stored, and tells the key that the service made from those that users did.
	firstKeyName = "made by the service"
	// minTokenLength keeps a token that a user chose from being guessed.
	minTokenLength = 32
)

// ReadKeyFile returns the admin key whose token is in a file.
func ReadKeyFile(path string) (key game.Key, token string, err error) {
	text, err := os.ReadFile(path)
	if token = strings.TrimSpace(string(text)); err == nil && len(token) < minTokenLength {
		err = game.Errorf(game.ErrInvalid, "%s must hold a key of %d characters or more; `openssl rand -hex 32` makes one", path, minTokenLength)
	}
	return keyOf(token, "from serve.key_file", game.AdminScope, nil), token, err
}

// FirstKey returns the key that a service starts with. It writes the file, for its owner alone, if there is none.
func FirstKey(path string) (game.Key, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return game.Key{}, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = fmt.Fprintln(file, newToken())
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path) // A part of a key would be refused at every start.
		}
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return game.Key{}, err
	}
	key, _, err := ReadKeyFile(path)
	key.Name = firstKeyName
	return key, err
}

// Package access decides who may call the API: keys, rate limits, and the checks that protect an API without keys.
package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"guildgraph/game"
)

// A token is gg_ID_SECRET. The secret has 130 random bits, so a fast hash is enough.
const (
	tokenPrefix = "gg_"
	idLength    = 8
	maxName     = 100
)

var scopes = []game.Scope{game.ReadScope, game.WriteScope, game.AdminScope}

// NewKey returns a key to store, and the token that only its holder will have.
func NewKey(name string, scope game.Scope, servers []string) (key game.Key, token string, err error) {
	if !slices.Contains(scopes, scope) {
		return key, "", game.Errorf(game.ErrInvalid, "%q is not a scope; the scopes are read, write and admin", scope)
	}
	if name == "" || len(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return key, "", game.Errorf(game.ErrInvalid, "a key's name has 1 to %d bytes of text, such as who will hold it", maxName)
	}
	token = newToken()
	return keyOf(token, name, scope, servers), token, nil
}

func newToken() string {
	return tokenPrefix + strings.ToLower(rand.Text()[:idLength]+"_"+rand.Text())
}

func keyOf(token, name string, scope game.Scope, servers []string) game.Key {
	hash := sha256.Sum256([]byte(token))
	id := KeyID(token)
	if len(id) != idLength { // The user chose the token, so no part of it may be shown.
		id = hex.EncodeToString(hash[:idLength/2])
	}
	return game.Key{ID: id, Name: name, Scope: scope, Servers: append([]string{}, servers...), CreatedAt: time.Now().UTC().Truncate(time.Second), Hash: hash[:]}
}

// KeyID returns the id within a token. Any other text is taken to be an id already.
func KeyID(text string) string {
	if rest, ok := strings.CutPrefix(text, tokenPrefix); ok {
		text, _, _ = strings.Cut(rest, "_")
	}
	return text
}

// Keyring holds the keys at one moment. It is never changed once built.
type Keyring struct {
	valid map[[sha256.Size]byte]*game.Key
	// chosen says that a valid key was made by a user, and not by the service.
	chosen bool
}

// NewKeyring indexes keys.
func NewKeyring(keys []game.Key) *Keyring {
	ring := &Keyring{valid: map[[sha256.Size]byte]*game.Key{}}
	for i, key := range keys {
		if key.RevokedAt.IsZero() && len(key.Hash) == sha256.Size {
			ring.valid[[sha256.Size]byte(key.Hash)] = &keys[i]
			ring.chosen = ring.chosen || key.Name != firstKeyName
		}
	}
	return ring
}

// Find returns the valid key with this token, or nil. The lookup is by hash,
// so its timing tells nothing about any token.
func (r *Keyring) Find(token string) *game.Key { return r.valid[sha256.Sum256([]byte(token))] }

// Empty reports whether there is no valid key.
func (r *Keyring) Empty() bool { return len(r.valid) == 0 }

// HasChosen reports whether there is a valid key besides the one that the service made for itself.
func (r *Keyring) HasChosen() bool { return r.chosen }

// Grants reports whether a key has a scope.
func Grants(key *game.Key, scope game.Scope) bool {
	return slices.Index(scopes, key.Scope) >= slices.Index(scopes, scope)
}

// Covers reports whether a key is good for a server. Nil stands for an API without keys.
func Covers(key *game.Key, server string) bool {
	return key == nil || len(key.Servers) == 0 || slices.Contains(key.Servers, server)
}

package source

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"

	"guildgraph/config"
)

// Feed is a log that is read again and again, each time from where the last
// sync stopped: a database query, for example. The caller stores that position
// in the same transaction as the rows.
type Feed struct {
	// Name is a URL with no credentials.
	Name string
	// ID changes with anything that makes a stored position meaningless.
	ID string
	// Format names the system that it is read from, for the sync's report.
	Format string
	Query  Query
	// Open returns what has changed since a position, or everything if that is nil.
	Open func(ctx context.Context, position []byte) (Increment, error)
}

// Increment is the new rows of a feed, in the format of a log file.
type Increment interface {
	io.ReadCloser
	// Position returns where the next increment starts. It is valid once Read has returned io.EOF.
	Position() []byte
}

// Query selects one feed of a database.
type Query struct {
	// Name tells a preset's queries apart. It is empty for --query.
	Name string
	// Kind is the kind of log, or empty to detect it.
	Kind string
	Text string
	// Cursor is a column whose values grow. Without one, an increment is the whole result or nothing.
	Cursor string
	// Overlap is how many rows before the cursor are checked again; 0 is the default.
	Overlap int
	// SkipRecount leaves out the count of the rows before the overlap, which finds one that was committed later still.
	SkipRecount bool
}

// ErrNoTable marks a query on a table that does not exist or may not be read.
var ErrNoTable = errors.New("no such table")

// FeedOpener returns the feeds at a URL. It does not connect.
type FeedOpener func(url string, queries []Query) ([]Feed, error)

var feedOpeners = map[string]FeedOpener{}

// RegisterFeeds adds URL schemes to Feeds. Call it only from an init function.
func RegisterFeeds(open FeedOpener, schemes ...string) {
	for _, scheme := range schemes {
		feedOpeners[scheme] = open
	}
}

// Feeds returns the feeds at a location that Split found to hold them.
func Feeds(url string, queries []Query) ([]Feed, error) {
	return feedOpeners[schemeOf(url)](url, queries)
}

// Split separates the locations of files from those of feeds, and checks that the settings suit them.
func Split(locations []string, settings config.Source) (files, feeds []string, err error) {
	for _, location := range locations {
		if feedOpeners[schemeOf(location)] != nil {
			feeds = append(feeds, location)
		} else {
			files = append(files, location)
		}
	}
	switch {
	case settings.Query != "" && len(feeds) == 0:
		// The location is not shown, since a mistyped URL may hold a password.
		err = errors.New("--query needs a database URL, such as postgres://USER@HOST/DATABASE, mysql://USER@HOST/DATABASE or neo4j://USER@HOST")
	case settings.Cursor != "" && settings.Query == "":
		err = errors.New("--cursor goes with --query")
	case settings.Overlap < 0:
		err = errors.New("--overlap cannot be negative")
	}
	return files, feeds, err
}

// schemeOf returns a URL's scheme in lower case, or nothing for a path.
func schemeOf(location string) string {
	return strings.ToLower(strings.TrimSuffix(urlScheme.FindString(location), "://"))
}

var urlScheme = regexp.MustCompile(`^[A-Za-z][\w+.:-]*://`)

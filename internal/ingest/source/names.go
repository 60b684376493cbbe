package source

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"guildgraph/game"
)

// Names of files that accompany data, or that are still being written.
var (
	sideFiles   = []string{"readme", "readme.txt", "license", "license.txt", "thumbs.db", "desktop.ini", "schema.json"}
	sideEndings = []string{
		".crc", ".md5", ".sha1", ".sha256", ".md", ".yaml", ".yml", ".metadata", "manifest", "manifest.json", "_$folder$",
		".tmp", ".temp", ".part", ".partial", ".inprogress", "._copying_", ".crdownload", ".lock", ".swp", ".bak", "~",
	}
)

// schemaFile matches the .sql files that are not logs.
var schemaFile = regexp.MustCompile(`(schema|migrat|init|create|ddl|query|queries).*\.sql$`)

// CheckFolder refuses a path within a table whose folder also holds files that the table has replaced or deleted.
func CheckFolder(location string) error {
	if table, _, found := strings.Cut(filepath.ToSlash(location)+"/", "/_delta_log/"); found {
		return game.Errorf(game.ErrInvalid, "%s is a Delta table, whose folder also holds rows that were deleted or replaced; export the table, and sync the export", table)
	}
	return nil
}

// IsLog reports whether a slash-separated path within a folder may be a log: it
// is not hidden, a marker such as _SUCCESS, a checksum, or still being written.
func IsLog(relative string) bool {
	if slices.ContainsFunc(strings.Split(relative, "/"), isHidden) {
		return false
	}
	name := strings.ToLower(path.Base(relative))
	return !schemaFile.MatchString(name) && !slices.Contains(sideFiles, name) &&
		!slices.ContainsFunc(sideEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func isHidden(name string) bool {
	// A partition's column may start with an underscore.
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// Package cypher holds every statement that guildgraph sends to Neo4j, each as
// a file that can be pasted into a shell.
package cypher

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed */*.cypher
var files embed.FS

// Statement returns the file name + ".cypher". Outside the analysts' queries,
// names and texts are private to guildgraph and may change in any release.
func Statement(name string) (string, error) {
	text, err := files.ReadFile(name + ".cypher")
	if err != nil {
		return "", fmt.Errorf("there is no statement %q", name)
	}
	return string(text), nil
}

// Migrations returns the statements of each schema version, from version 1 on.
// Every statement is safe to run twice.
func Migrations() [][]string {
	names, _ := fs.Glob(files, "migrations/*.cypher") // Only a bad pattern fails.
	migrations := make([][]string, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		migrations[i] = strings.Split(strings.TrimSuffix(string(text), ";\n"), ";\n")
	}
	return migrations
}

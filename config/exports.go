package config

import (
	"fmt"
	"slices"
)

// Exports are the tables that follow each published run.
type Exports []Export

// Export is one table that is kept up. Its fields are written as the export command's flags are.
type Export struct {
	// Name is all that is stored of an export, and what checks show.
	Name  string `json:"name"`
	Table string `json:"table"`
	// Out is a file or a URL. With {server} in it, each server has its own.
	Out string `json:"out"`
	// OutEnv names a variable that holds Out, to keep a password out of the file.
	OutEnv string `json:"out_env"`
	Format string `json:"format"`
	// Servers are those to export; none means all.
	Servers    []string `json:"servers"`
	Stage      string   `json:"stage"`
	Where      []string `json:"where"`
	Embeddings bool     `json:"embeddings"`
}

// Covers reports whether the export has a server's rows.
func (e Export) Covers(server string) bool {
	return len(e.Servers) == 0 || slices.Contains(e.Servers, server)
}

// Location returns Out, or the value of OutEnv.
func (e Export) Location() (string, error) { return valueOrEnv(e.Out, e.OutEnv, "out_env") }

func (all Exports) validate() error {
	for i, e := range all {
		switch {
		case !plainName.MatchString(e.Name):
			return fmt.Errorf("exports.%d needs a name of %s", i, nameRule)
		case slices.ContainsFunc(all[:i], func(other Export) bool { return other.Name == e.Name }):
			return fmt.Errorf("exports.%d: another export is named %s", i, e.Name)
		case e.Table == "":
			return fmt.Errorf("exports.%d (%s) needs a table, such as players", i, e.Name)
		case (e.Out == "") == (e.OutEnv == ""):
			return fmt.Errorf("exports.%d (%s) needs one of out and out_env", i, e.Name)
		}
	}
	return nil
}

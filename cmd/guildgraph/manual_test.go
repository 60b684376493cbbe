package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func leaves(cmd *cobra.Command) (found []*cobra.Command) {
	for _, child := range cmd.Commands() {
		if !child.HasSubCommands() && !child.Hidden {
			found = append(found, child)
		}
		found = append(found, leaves(child)...)
	}
	return found
}

func TestTheManualListsEveryCommand(t *testing.T) {
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*?`) \\|").FindAllStringSubmatch(read(t, "../../docs/commands.md"), -1) {
		for _, m := range regexp.MustCompile("`([a-z]+)(?: ([a-z\\\\|]+))?").FindAllStringSubmatch(row[1], -1) {
			for sub := range strings.SplitSeq(m[2], `\|`) {
				listed = append(listed, strings.TrimSpace("guildgraph "+m[1]+" "+sub))
			}
		}
	}
	for _, cmd := range leaves(rootCommand(&app{})) {
		if !slices.Contains(listed, cmd.CommandPath()) {
			t.Errorf("docs/commands.md does not list %s", cmd.CommandPath())
		}
	}
}

func TestEveryCommandLineInTheManualUsesRealCommandsAndFlags(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	commandLine := regexp.MustCompile("(?m)(?:^ {4}|^|`|\\$\\()guildgraph ([a-z][^`#|\n]*)")
	quoted, checked := regexp.MustCompile(`'[^']*'|"[^"]*"`), 0
	for _, page := range append(pages, "../../README.md") {
		for _, m := range commandLine.FindAllStringSubmatch(read(t, page), -1) {
			words := strings.Fields(quoted.ReplaceAllString(m[1], "X"))
			cmd, _, err := rootCommand(&app{}).Find(words)
			// A sentence may start a line with the product's name.
			if err != nil && strings.HasPrefix(m[0], "guildgraph") {
				continue
			} else if err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			checked++
			for _, word := range words {
				name, _, _ := strings.Cut(strings.TrimRight(word, ").,"), "=")
				if name, isFlag := strings.CutPrefix(name, "--"); isFlag && name != "help" && cmd.Flag(name) == nil {
					t.Errorf("%s: %s has no flag --%s", page, cmd.CommandPath(), name)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("found only %d command lines", checked)
	}
}

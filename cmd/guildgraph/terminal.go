package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"guildgraph/cmd/guildgraph/internal/console"
)

// terminal is a command's standard streams, and the flags that say how to print on them.
type terminal struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	status         *console.Status
	json, quiet    bool
}

// note prints a line on standard error.
func (t *terminal) note(format string, args ...any) { fmt.Fprintf(t.stderr, format+"\n", args...) }

// print writes a result: as one line of JSON with --json, and otherwise as text.
func (t *terminal) print(result any, asText func(io.Writer) error) error {
	if !t.json {
		return asText(t.stdout)
	}
	encoder := json.NewEncoder(t.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

func (t *terminal) reportFailure(err error) { t.note("guildgraph: %v", err) }

func (t *terminal) hasTerminal() bool {
	file, ok := t.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks before something that cannot be undone.
func (t *terminal) confirm(ctx context.Context, yes bool, question string) error {
	if yes {
		return nil
	}
	if !t.hasTerminal() {
		return usagef("this cannot be undone, and there is no terminal to ask on; add --yes")
	}
	fmt.Fprintf(t.stderr, "%s [y/N] ", question)
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(t.stdin).ReadString('\n') // No answer is a no.
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return errors.New("nothing was changed")
}

package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/internal/output/table"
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
	if answer := t.ask(ctx, question+" [y/N] "); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

// choose returns the index of the user's answer. Without a terminal, or an answer, that is the first.
func (t *terminal) choose(ctx context.Context, question string, answers []string) (int, error) {
	if !t.hasTerminal() || len(answers) == 1 {
		return 0, nil
	}
	t.note("%s", table.EscapeControls(question))
	for i, answer := range answers {
		t.note("  %d. %s", i+1, table.EscapeControls(answer))
	}
	for {
		n, err := strconv.Atoi(cmp.Or(t.ask(ctx, "Which is right? [1] "), "1"))
		if err == nil && n >= 1 && n <= len(answers) || ctx.Err() != nil {
			return n - 1, ctx.Err()
		}
	}
}

// ask returns a line in lower case, or nothing if the input or ctx ends.
func (t *terminal) ask(ctx context.Context, prompt string) string {
	fmt.Fprint(t.stderr, prompt)
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(t.stdin).ReadString('\n')
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
		return ""
	case answer := <-answered:
		return answer
	}
}

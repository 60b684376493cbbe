// Command guildgraph tells a game's studio who is about to quit their guild,
// how many will follow them out, and which guild would suit a player.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/internal/garbage"
)

// version is set by the Makefile.
var version = "dev"

const (
	exitFailure = 1
	exitUsage   = 2
	exitHeld    = 3
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second ends the process at once.
	context.AfterFunc(ctx, stop)
	go garbage.Manage(ctx)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	status := console.NewStatus(stderr)
	a := &app{terminal: terminal{stdin: stdin, stdout: status.Over(escapeIfTerminal(stdout)), stderr: status.Over(stderr), status: status}}
	root := rootCommand(a)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	err = errors.Join(err, a.close())
	status.Clear()

	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "guildgraph: interrupted; it is safe to run the same command again")
	case isUsage || !a.started:
		fmt.Fprintf(stderr, "guildgraph: %v\nSee `%s --help`.\n", err, command.CommandPath())
		return exitUsage
	case onlyHeld(err):
		fmt.Fprintf(stderr, "guildgraph: %v\n", err)
		return exitHeld
	default:
		fmt.Fprintf(stderr, "guildgraph: %v\n", err)
	}
	return exitFailure
}

// usageError is a mistake in the flags or arguments that cobra cannot detect.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

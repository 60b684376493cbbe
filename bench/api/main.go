// Command api is the part of bench/api.py that needs Go.
//
//	api seed       syncs a generated server of 85,000 players
//	api publish    publishes a generated run for it
//	api bare URL   serves the bytes that the service at URL gives, from a bare Gin handler
//	api load URL ROUTE SECONDS
//
// The database comes from GUILDGRAPH_* variables, and the API key from BENCH_KEY.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "api:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) == 1 && args[0] == "seed":
		return withStore(ctx, seed)
	case len(args) == 1 && args[0] == "publish":
		return withStore(ctx, publish)
	case len(args) == 2 && args[0] == "bare":
		return bare(ctx, args[1])
	case len(args) == 4 && args[0] == "load":
		return load(ctx, args[1], args[2], args[3])
	}
	return errors.New("this is for bench/api.py to call")
}

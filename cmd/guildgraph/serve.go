package main

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/schedule"
	"guildgraph/config"
	"guildgraph/handlers"
	"guildgraph/internal/access"
	"guildgraph/internal/progress"
)

func serveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API and the dashboard",
		Long: `Serve the API and the dashboard. Scores come from each server's published run,
held in memory, and a new run is picked up as soon as any process publishes it.
/openapi.json describes the routes.

Every request needs an API key. If there is none yet, this makes one, keeps it in the
file api-key in the data folder, and prints an address that signs a browser in.`,
		Example: `  guildgraph serve
  guildgraph keys create backend --scope write && guildgraph serve --listen :8443 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), a) },
	}
	serveFlags(cmd)
	addScheduleFlag(cmd.Flags())
	return cmd
}

func serveFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("listen", config.Default().Serve.Listen, "the `ADDR` to listen on")
	flags.Bool("allow-unauthenticated", false, "let anyone in, on any address, until you create an API key")
	flags.String("tls-cert", "", "the certificate's PEM `FILE`, for HTTPS")
	flags.String("tls-key", "", "the private key's PEM `FILE`, for HTTPS")
	config.Bind(flags, "listen", "serve.listen")
	config.Bind(flags, "allow-unauthenticated", "serve.allow_unauthenticated")
	config.Bind(flags, "tls-cert", "serve.tls_cert")
	config.Bind(flags, "tls-key", "serve.tls_key")
}

// serve prints the address once the service is ready, and returns when ctx ends.
func serve(ctx context.Context, a *app) error {
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	a.status.Clear()
	log, flush := a.openLog()
	defer flush()
	// A progress bar has no place in a service's log.
	ctx = progress.With(ctx, func(string, int64, int64) {})
	ctx, stop := context.WithCancel(ctx)
	var scheduler sync.WaitGroup
	defer scheduler.Wait()
	defer stop()
	return handlers.Serve(ctx, p, log, func(url string) {
		// With Temporal, the workers keep the schedule.
		if a.config.Schedule.Every > 0 && a.config.Temporal.Address == "" {
			scheduler.Go(func() { schedule.Keep(ctx, p, log) })
		}
		flush()
		if err := printAddress(ctx, a, url); err != nil {
			log.Warn("cannot print the address", "url", url, "error", err)
		}
	})
}

// printAddress adds the address that signs a browser in, for as long as the key that the service made is valid.
func printAddress(ctx context.Context, a *app, url string) error {
	address := struct {
		URL     string `json:"url"`
		SignIn  string `json:"sign_in,omitempty"`
		KeyFile string `json:"key_file,omitempty"`
	}{URL: url}
	text := "Serving at " + url + "\n"
	if _, token, err := access.ReadKeyFile(a.config.FirstKeyFile()); err == nil && !a.config.Serve.AllowUnauthenticated {
		if keys, err := a.store.Keys.List(ctx); err == nil && access.NewKeyring(keys).Find(token) != nil {
			// A browser sends a fragment to no server.
			address.SignIn, address.KeyFile = url+"/#key="+token, a.config.FirstKeyFile()
			text += fmt.Sprintf("Open %s to sign in. Programs find the API key in %s\n", address.SignIn, address.KeyFile)
		}
	}
	return a.print(address, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

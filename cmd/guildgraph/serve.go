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
	"guildgraph/internal/progress"
)

func serveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API and the dashboard",
		Long: `Serve the API and the dashboard. Scores come from each server's published run,
held in memory, and a new run is picked up as soon as any process publishes it.
/openapi.json describes the routes.`,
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
	flags.Bool("allow-unauthenticated", false, "let anyone in, on any address, while there is no API key")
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
		err := a.print(map[string]string{"url": url}, func(w io.Writer) error {
			_, err := fmt.Fprintf(w, "Serving at %s\n", url)
			return err
		})
		if err != nil {
			log.Warn("cannot print the address", "url", url, "error", err)
		}
	})
}

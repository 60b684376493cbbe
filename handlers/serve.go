// Package handlers is the HTTP service: the API, described at /openapi.json, and the dashboard.
//
// Scores come from each server's published run, held in memory. Routes that
// need the graph say so when they are registered; see routes.go.
package handlers

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/access"
	"guildgraph/internal/ingame"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

// drainTime is how long requests in flight may take to finish at shutdown.
const drainTime = 20 * time.Second

// Serve answers requests until ctx ends, and then lets those in flight finish.
// It calls ready, with its address, once the published runs are in memory.
// If there has never been an API key it makes one, in Config.FirstKeyFile.
func Serve(ctx context.Context, p *pipeline.Pipeline, log *slog.Logger, ready func(url string)) error {
	if err := checkArms(p.Config.Experiments); err != nil {
		return err
	}
	dispatcher, err := p.NewDispatcher(p.Config.Serve.Servers, log)
	if err != nil {
		return err
	}
	languages, err := ingame.Load(p.Config.Serve.Templates)
	if err != nil {
		return fmt.Errorf("serve.templates: %w", err)
	}
	if err := ensureKey(ctx, p); err != nil {
		return err
	}
	hub, err := live.New(ctx, store.Of(p.Store), p.Config.Serve.Servers, prepareRisk, log)
	if err != nil {
		return err
	}
	defer hub.Close()
	// Background work goes on until the requests in flight have drained.
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var work sync.WaitGroup
	defer work.Wait()
	defer stop()

	settings, metrics := p.Config.Serve, newMetrics(hub, p, dispatcher)
	guard := &guard{keys: hub.Keys, settings: settings, limiter: access.NewLimiter(settings.RateLimit)}
	api := newRouter(hub, settings, guard, &observer{log: log, metrics: metrics, logRequests: settings.LogRequests})
	addRoutes(api, p, languages, metrics, &jobRunner{ctx: background, work: &work, store: store.Of(p.Store), log: log, slot: make(chan struct{}, 1)})
	server, err := httpServer(api.engine, settings, log)
	if err != nil {
		return err
	}
	listener, err := listen(settings, guard, log)
	if err != nil {
		return err
	}
	url := urlOf(listener.Addr().(*net.TCPAddr), server.TLSConfig != nil)
	work.Go(func() { hub.Follow(background, func() { ready(url) }) })
	work.Go(func() { dispatcher.Run(background) })
	work.Go(func() { store.Of(p.Store).Exports.Keep(background, p.Config.Exports, settings.Servers, log) })
	return serveUntil(ctx, server, listener, log)
}

func httpServer(handler http.Handler, settings config.Serve, log *slog.Logger) (*http.Server, error) {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: min(10*time.Second, seconds(settings.TimeoutSeconds)),
		ReadTimeout:       seconds(settings.TimeoutSeconds),
		WriteTimeout:      2 * seconds(settings.TimeoutSeconds),
		IdleTimeout:       seconds(settings.IdleTimeoutSeconds),
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	if settings.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(settings.TLSCert, settings.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("cannot use serve.tls_cert and serve.tls_key: %w", err)
		}
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	return server, nil
}

// listen checks the address before it opens it.
func listen(settings config.Serve, guard *guard, log *slog.Logger) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", settings.Listen)
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "cannot listen on %s: %w", settings.Listen, err)
	}
	switch {
	case guard.open():
		log.Warn("no API key is asked for: anyone who can reach this address may read, write and erase", "listen", settings.Listen)
	case guard.keys().Empty():
		log.Warn("every API key is revoked, so every request will be refused; use `guildgraph keys create`, or --allow-unauthenticated")
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; --listen takes another address", err)
	}
	return listener, nil
}

func urlOf(address *net.TCPAddr, secure bool) string {
	shown := *address
	if shown.IP.IsUnspecified() {
		shown.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure {
		return "https://" + shown.String()
	}
	return "http://" + shown.String()
}

func serveUntil(ctx context.Context, server *http.Server, listener net.Listener, log *slog.Logger) error {
	ended := make(chan error, 1)
	go func() {
		if server.TLSConfig != nil {
			ended <- server.ServeTLS(listener, "", "")
		} else {
			ended <- server.Serve(listener)
		}
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping, once the requests in flight are answered")
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := server.Shutdown(drain); err != nil {
		return errors.Join(fmt.Errorf("some requests were still running after %s, and were cut off", drainTime), server.Close())
	}
	return nil
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

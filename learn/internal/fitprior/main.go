// Fitprior fits one of the built-in priors, to simulations and the openly licensed logs,
// and writes it into the source tree. Run it from the module's root:
//
//	go run ./learn/internal/fitprior risk
//	go run ./learn/internal/fitprior guilds
//
// With -measure it writes nothing, and scores each real log's first days with a prior that never saw that game.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"os"
)

// model is a prior's training data, ready to be fitted.
type model interface {
	// fit returns the text of the prior's file.
	fit(context.Context) ([]byte, error)
	// measure prints how well a server's first days are predicted.
	measure(context.Context, io.Writer) error
}

var priors = map[string]struct {
	path string
	load func(context.Context) (model, error)
}{
	"risk":   {"learn/internal/risk/prior.json", loadRiskSamples},
	"guilds": {"learn/internal/recommend/prior.json", loadJoins},
}

// cuts are the ages of a server, in days, at which it is scored on the week that follows.
var cuts = []int{3, 7, 14}

func main() {
	measure := flag.Bool("measure", false, "score the first 3, 7 and 14 days of each real log instead")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), *measure); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, name string, measure bool) error {
	prior, ok := priors[name]
	if !ok {
		return errors.New("usage: fitprior [-measure] risk|guilds")
	}
	m, err := prior.load(ctx)
	if err != nil {
		return err
	}
	if measure {
		return m.measure(ctx, os.Stdout)
	}
	text, err := m.fit(ctx)
	if err != nil {
		return err
	}
	return os.WriteFile(prior.path, append(text, '\n'), 0o600)
}

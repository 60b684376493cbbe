package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guildgraph/internal/game"
	"guildgraph/internal/place"
)

// Places are the files, folders and buckets that one command was given.
type Places struct {
	locations []string
	places    []place.Place
}

// OpenPlaces opens each location.
func OpenPlaces(locations []string, open func(string) (place.Place, error)) (*Places, error) {
	p := &Places{locations: locations}
	for _, location := range locations {
		opened, err := open(location)
		if err != nil {
			p.Close()
			return nil, err
		}
		p.places = append(p.places, opened)
	}
	return p, nil
}

// Close releases the places. They were only read, so nothing can be lost.
func (p *Places) Close() {
	for _, opened := range p.places {
		_ = opened.Close()
	}
}

// Inputs lists the files that are there now.
func (p *Places) Inputs(ctx context.Context) ([]Input, error) {
	files, err := place.List(ctx, p.places...)
	if err == nil && len(files) == 0 && len(p.places) > 0 {
		err = fmt.Errorf("found no rows: there is no log file in %s", strings.Join(p.locations, ", "))
	}
	return p.inputs(files), err
}

func (p *Places) inputs(files []place.File) []Input {
	named := map[string]bool{}
	for _, location := range p.locations {
		location, _, _ = strings.Cut(filepath.ToSlash(location), "?")
		named[path.Base(location)] = true
	}
	inputs := make([]Input, len(files))
	for i, f := range files {
		inputs[i] = Input{Name: f.Name, Named: named[path.Base(f.Name)], Open: f.Open}
		if f.Version != "" {
			inputs[i].Version = f.Name + "\x00" + f.Version
		}
	}
	return inputs
}

// Watch syncs files as they appear, until the context ends. A bad file is
// reported and left until it changes. Any other failure is reported and tried
// again, so that an outage loses nothing.
func (p *Places) Watch(ctx context.Context, every time.Duration, sync func([]Input) error, report func(error)) error {
	for files, err := range place.Watch(ctx, every, p.places...) {
		if errors.Is(err, place.ErrStream) {
			return err
		} else if err != nil {
			report(err)
			continue
		}
		syncPatiently(ctx, every, p.inputs(files), sync, report)
	}
	return nil
}

func syncPatiently(ctx context.Context, every time.Duration, inputs []Input, sync func([]Input) error, report func(error)) {
	for {
		err := sync(inputs)
		if err == nil || ctx.Err() != nil {
			return
		}
		if !errors.Is(err, game.ErrUnavailable) && len(inputs) > 1 {
			// Halving finds the bad file, and keeps the others in few calls.
			for half := range slices.Chunk(inputs, (len(inputs)+1)/2) {
				syncPatiently(ctx, every, half, sync, report)
			}
			return
		}
		if report(err); errors.Is(err, game.ErrInvalid) || errors.Is(err, fs.ErrNotExist) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
	}
}

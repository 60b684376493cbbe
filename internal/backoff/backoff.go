// Package backoff computes the growing delays between retries.
package backoff

import (
	"context"
	"math"
	"time"
)

// Delays grow from First by Factor, up to Max.
type Delays struct {
	First, Max time.Duration
	Factor     float64
}

// After returns the delay after a number of failures in a row, from 1.
func (d Delays) After(failures int) time.Duration {
	return time.Duration(min(float64(d.First)*math.Pow(d.Factor, float64(failures-1)), float64(d.Max)))
}

// Sleep returns the context's error if it ends before d has passed.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// Package progress lets long steps say how far they are, without knowing who listens.
package progress

import "context"

// Func hears that a step has done so much of its total, which is 0 if unknown.
// It must be safe for concurrent use.
type Func func(step string, done, total int64)

type key struct{}

// With returns a context whose steps report to f.
func With(ctx context.Context, f Func) context.Context {
	return context.WithValue(ctx, key{}, f)
}

// Report tells the context's listener, if it has one.
func Report(ctx context.Context, step string, done, total int64) {
	if f, ok := ctx.Value(key{}).(Func); ok {
		f(step, done, total)
	}
}

// Package jq runs a preset's expression on the records of a file. An expression
// sees its record and the file's path. It cannot read the environment or other
// files, and it is stopped if it runs too long.
package jq

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/itchyny/gojq"
)

// The work that one record may take grows with its size, so that a whole server
// fits in one document. Counting steps, not time, gives the same result on any machine.
const (
	baseSteps, stepsPerByte   = 1_000_000, 200
	baseOutput, outputPerByte = 1 << 20, 200
)

// ErrTooMuchWork is wrapped by the error for an expression that does not end.
var ErrTooMuchWork = errors.New("the preset's jq expression was stopped")

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	text string
	code *gojq.Code
}

// Compile checks an expression. It may use $path and $name.
func Compile(text string) (*Program, error) {
	query, err := gojq.Parse(text)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		line := 1 + strings.Count(strings.TrimSpace(text[:min(syntax.Offset, len(text))]), "\n")
		return nil, fmt.Errorf("line %d of jq: %w", line, err)
	} else if err != nil {
		return nil, fmt.Errorf("jq: %w", err)
	}
	// With no loader among the options, gojq gives an empty environment, and refuses import and input.
	code, err := gojq.Compile(query, gojq.WithVariables([]string{"$path", "$name"}))
	if err != nil {
		return nil, fmt.Errorf("jq: %w", err)
	}
	return &Program{text, code}, nil
}

// String returns the expression as it was written.
func (p *Program) String() string { return p.text }

// BaseName returns a file's name without its folders and extensions: Larks for 2025/Larks.json.gz.
func BaseName(file string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(filepath.ToSlash(file)), ".gz"), ".zst")
	return strings.TrimSuffix(name, path.Ext(name))
}

// Rows returns the objects that the expression makes of a record, as JSON. The record
// took size bytes in its file. It gives all its rows or none, since part of a roster would show false quits.
func (p *Program) Rows(ctx context.Context, file string, record any, size int) (rows [][]byte, _ error) {
	steps, output := baseSteps+stepsPerByte*size, baseOutput+outputPerByte*size
	limit := &stepLimit{Context: ctx, left: steps}
	results := p.code.RunWithContext(limit, record, filepath.ToSlash(file), BaseName(file))
	for written := 0; written <= output; {
		result, more := results.Next()
		switch result := result.(type) {
		case nil:
			if !more {
				return rows, nil
			}
		case map[string]any:
			row, _ := gojq.Marshal(result) // It takes every value that an expression can give.
			rows, written = append(rows, row), written+len(row)
		case error:
			if ctx.Err() != nil {
				return nil, ctx.Err()
			} else if limit.left < 0 {
				return nil, fmt.Errorf("%w after %d steps on one record; it may loop for ever", ErrTooMuchWork, steps)
			}
			return nil, fmt.Errorf("jq: %w", result)
		default:
			return nil, fmt.Errorf("jq gives the %s %s, and a row must be an object", gojq.TypeOf(result), gojq.Preview(result))
		}
	}
	return nil, fmt.Errorf("%w after it made %d bytes of one record", ErrTooMuchWork, output)
}

// stepLimit is a context that ends after a number of calls of Done, which gojq makes once in each step.
type stepLimit struct {
	context.Context
	left int
}

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

func (l *stepLimit) Done() <-chan struct{} {
	const stepsBetweenChecks = 1 << 12
	if l.left--; l.left < 0 || l.left%stepsBetweenChecks == 0 && l.Context.Err() != nil {
		l.left = -1
		return closed
	}
	return nil
}

func (l *stepLimit) Err() error {
	if l.left < 0 {
		return context.Canceled
	}
	return l.Context.Err()
}

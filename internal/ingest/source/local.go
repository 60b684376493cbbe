package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// local is a path on this machine.
type local struct {
	path    string
	pattern bool
}

// hasPassword matches user:password@host and password=, which an error must not repeat.
var hasPassword = regexp.MustCompile(`(?i)^[^/]{2,}:.*@|(password|pwd)\s*=`)

func openLocal(location string) (Source, error) {
	if location == "" {
		return nil, errors.New("a path is empty")
	}
	_, err := os.Stat(location)
	if err != nil && hasPassword.MatchString(location) {
		return nil, fmt.Errorf("a path that looks like a database's address is neither a URL nor a file: %w", fs.ErrNotExist)
	}
	pattern := err != nil && strings.ContainsAny(location, "*?[")
	if errors.Is(err, fs.ErrNotExist) && !pattern {
		return nil, fmt.Errorf("%s: %w", location, fs.ErrNotExist)
	} else if err != nil && !pattern {
		return nil, err
	}
	path, err := filepath.Abs(location)
	return local{path, pattern}, err
}

func (local) Close() error { return nil }

func (l local) List(ctx context.Context) ([]File, error) {
	w := walk{seen: map[string]bool{}}
	if !l.pattern {
		info, err := os.Stat(l.path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			file := localFile(l.path, info)
			file.Named = true
			return []File{file}, nil
		}
	}
	paths := []string{l.path}
	if l.pattern {
		var err error
		if paths, err = filepath.Glob(l.path); err != nil {
			return nil, fmt.Errorf("%s: %w", l.path, err)
		} else if len(paths) == 0 {
			return nil, fmt.Errorf("%s: %w", l.path, fs.ErrNotExist)
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return !IsLog(filepath.Base(path)) })
	}
	for _, path := range paths {
		if err := w.visit(ctx, path); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(w.files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return w.files, nil
}

func localFile(path string, info fs.FileInfo) File {
	f := File{Name: path, Open: func(context.Context) (io.ReadCloser, error) { return os.Open(path) }}
	if info.Mode().IsRegular() {
		f.Size, f.Modified = info.Size(), info.ModTime()
		f.Version = fmt.Sprintf("%d-%d", f.Modified.UnixNano(), f.Size)
	}
	return f
}

// walk follows links, but visits each file and folder once: a link named
// "latest" must not double a day.
type walk struct {
	files []File
	seen  map[string]bool
}

func (w *walk) visit(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) || w.seen[target] {
		return nil // A writer may have renamed it since its folder was read.
	} else if err != nil {
		return err
	}
	w.seen[target] = true
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir():
		return w.enter(ctx, path)
	case info.Mode().IsRegular() && info.Size() > 0 && IsLog(filepath.Base(path)):
		w.files = append(w.files, localFile(path, info))
	}
	return nil
}

func (w *walk) enter(ctx context.Context, folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	// Links come last, so that a file is listed under its real name.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return int(a.Type()&fs.ModeSymlink) - int(b.Type()&fs.ModeSymlink) })
	for _, entry := range entries {
		if err := CheckFolder(filepath.Join(folder, entry.Name())); err != nil {
			return err
		} else if isHidden(entry.Name()) {
			continue
		}
		if err := w.visit(ctx, filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

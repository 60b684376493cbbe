// Package cloud registers s3:// and gs:// with package source. It is a separate
// package because the providers' libraries are large.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"

	"guildgraph/game"
	"guildgraph/internal/bucket"
	"guildgraph/internal/ingest/source"
)

func init() { source.Register(open, "s3", "gs") }

func open(ctx context.Context, location string) (source.Source, error) {
	place, err := bucket.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return &objects{place}, nil
}

// objects is an object, a folder of them, or a pattern with * in it.
type objects struct{ *bucket.Place }

func (b *objects) List(ctx context.Context) ([]source.File, error) {
	files, err := b.list(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", b.Root, b.Key, err)
	}
	return files, nil
}

func (b *objects) list(ctx context.Context) ([]source.File, error) {
	prefix, _, isPattern := strings.Cut(b.Key, "*")
	if !isPattern && prefix != "" && !strings.HasSuffix(prefix, "/") {
		a, err := b.Attributes(ctx, b.Key)
		// Some stores show a folder as an empty object.
		if err == nil && a.Size > 0 {
			file := b.file(b.Key, a.Size, a.MD5, a.ModTime)
			file.Named = true
			return []source.File{file}, nil
		}
		if ctx.Err() != nil {
			return nil, err
		}
		prefix += "/" // The listing repeats any other error, with a better message.
	}
	var files []source.File
	folder, found := prefix[:strings.LastIndexByte(prefix, '/')+1], false
	for listing := b.Bucket.List(&blob.ListOptions{Prefix: prefix}); ; {
		o, err := listing.Next(ctx)
		switch {
		case errors.Is(err, io.EOF) && !found:
			return nil, fs.ErrNotExist
		case errors.Is(err, io.EOF):
			return files, nil
		case err != nil:
			return nil, err
		case isPattern && !matches(b.Key, o.Key):
			continue
		}
		if err := source.CheckFolder("/" + o.Key); err != nil {
			return nil, err
		}
		if found = true; o.Size > 0 && source.IsLog(o.Key[len(folder):]) {
			files = append(files, b.file(o.Key, o.Size, o.MD5, o.ModTime))
		}
	}
}

// matches reports whether the pattern matches key or a folder above it.
func matches(pattern, key string) bool {
	for pattern = strings.TrimSuffix(pattern, "/"); key != "." && key != "/"; key = path.Dir(key) {
		if ok, _ := path.Match(pattern, key); ok {
			return true
		}
	}
	return false
}

func (b *objects) file(key string, size int64, md5 []byte, modified time.Time) source.File {
	// An object uploaded in parts has no checksum of the whole.
	version := fmt.Sprintf("%d-%d", modified.Unix(), size)
	if len(md5) > 0 {
		version = fmt.Sprintf("%x-%d", md5, size)
	}
	open := func(ctx context.Context) (io.ReadCloser, error) {
		r, err := b.NewReader(ctx, key, &blob.ReaderOptions{BeforeRead: disableChecksumLog})
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", b.Root, key, downloadError(err))
		}
		return &download{ReadCloser: r}, nil
	}
	return source.File{Name: b.Root + key, Size: size, Version: version, Modified: modified, Open: open}
}

func downloadError(err error) error {
	if gcerrors.Code(err) == gcerrors.NotFound {
		return game.Errorf(source.ErrRead, "it was deleted after it was listed: %w", fs.ErrNotExist)
	}
	return game.Errorf(source.ErrRead, "%w", err)
}

// download marks a failure in mid-transfer as the connection's, and not the file's.
type download struct {
	io.ReadCloser
	err error
}

func (d *download) Read(p []byte) (n int, _ error) {
	if d.err == nil {
		if n, d.err = d.ReadCloser.Read(p); d.err != nil && d.err != io.EOF { //nolint:errorlint // A wrapped EOF is a closed connection.
			d.err = source.Interrupted("the download was interrupted", d.err)
		}
	}
	return n, d.err
}

// disableChecksumLog stops the S3 library from logging each object that has no checksum.
func disableChecksumLog(as func(any) bool) error {
	var options *[]func(*s3.Options)
	if as(&options) {
		*options = append(*options, func(o *s3.Options) { o.DisableLogOutputChecksumValidationSkipped = true })
	}
	return nil
}

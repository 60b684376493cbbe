// Package cloud registers s3:// and gs:// with package source. It is a separate
// package because the providers' libraries are large.
package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	_ "gocloud.dev/blob/gcsblob" // gs://
	_ "gocloud.dev/blob/s3blob"  // s3://
	"gocloud.dev/gcerrors"
	"gocloud.dev/gcp"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
)

func init() { source.Register(open, "s3", "gs") }

// open finds credentials where each provider's own tools do. A URL's query holds
// the driver's settings, as in s3://logs/eu1?endpoint=http://127.0.0.1:8333.
func open(ctx context.Context, location string) (source.Source, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	scheme = strings.ToLower(scheme)
	// As in the providers' tools, a key is not URL-decoded: % and # are common in partitions.
	rest, query, _ := strings.Cut(rest, "?")
	name, key, _ := strings.Cut(rest, "/")
	if name == "" || strings.ContainsAny(name, "@:") {
		return nil, fmt.Errorf("a URL must be %s://BUCKET/PATH, with credentials in the environment and not in it", scheme)
	}
	b := &bucket{root: scheme + "://" + name + "/", key: key}
	settings, err := url.ParseQuery(query)
	if err == nil && scheme == "s3" {
		addSelfHostedDefaults(settings)
	} else if err == nil {
		err = checkGoogleCredentials(ctx, settings)
	}
	if err == nil {
		b.Bucket, err = blob.OpenBucket(ctx, scheme+"://"+name+"?"+settings.Encode())
	}
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", b.root, key, err)
	}
	return b, nil
}

// addSelfHostedDefaults gives a self-hosted store the settings that nearly all need.
func addSelfHostedDefaults(settings url.Values) {
	if cmp.Or(settings.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")) == "" {
		return
	}
	if !settings.Has("use_path_style") && !settings.Has("s3ForcePathStyle") {
		settings.Set("use_path_style", "true")
	}
	if cmp.Or(settings.Get("region"), settings.Get("profile"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), os.Getenv("AWS_PROFILE")) == "" {
		settings.Set("region", "us-east-1")
	}
}

// checkGoogleCredentials reports missing credentials. The driver would print a
// warning to standard output, and fail later with an obscure error.
func checkGoogleCredentials(ctx context.Context, settings url.Values) error {
	if settings.Has("anonymous") || os.Getenv("STORAGE_EMULATOR_HOST") != "" {
		return nil
	}
	_, err := gcp.DefaultCredentials(ctx)
	return err
}

// bucket is an object, a folder of them, or a pattern with * in it.
type bucket struct {
	*blob.Bucket
	root, key string
}

func (b *bucket) List(ctx context.Context) ([]source.File, error) {
	files, err := b.list(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", b.root, b.key, err)
	}
	return files, nil
}

func (b *bucket) list(ctx context.Context) ([]source.File, error) {
	prefix, _, isPattern := strings.Cut(b.key, "*")
	if !isPattern && prefix != "" && !strings.HasSuffix(prefix, "/") {
		a, err := b.Attributes(ctx, b.key)
		// Some stores show a folder as an empty object.
		if err == nil && a.Size > 0 {
			file := b.file(b.key, a.Size, a.MD5, a.ModTime)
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
	for objects := b.Bucket.List(&blob.ListOptions{Prefix: prefix}); ; {
		o, err := objects.Next(ctx)
		switch {
		case errors.Is(err, io.EOF) && !found:
			return nil, fs.ErrNotExist
		case errors.Is(err, io.EOF):
			return files, nil
		case err != nil:
			return nil, err
		case isPattern && !matches(b.key, o.Key):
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

func (b *bucket) file(key string, size int64, md5 []byte, modified time.Time) source.File {
	// An object uploaded in parts has no checksum of the whole.
	version := fmt.Sprintf("%d-%d", modified.Unix(), size)
	if len(md5) > 0 {
		version = fmt.Sprintf("%x-%d", md5, size)
	}
	open := func(ctx context.Context) (io.ReadCloser, error) {
		r, err := b.NewReader(ctx, key, &blob.ReaderOptions{BeforeRead: disableChecksumLog})
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", b.root, key, downloadError(err))
		}
		return &download{ReadCloser: r}, nil
	}
	return source.File{Name: b.root + key, Size: size, Version: version, Modified: modified, Open: open}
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

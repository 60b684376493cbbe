// Package bucket opens s3:// and gs:// URLs, for reading logs and for writing exports.
package bucket

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/gcsblob" // gs://
	_ "gocloud.dev/blob/s3blob"  // s3://
	"gocloud.dev/gcp"
)

// Place is a key in an open bucket, which the caller must close. Root is the bucket's URL, without settings.
type Place struct {
	*blob.Bucket
	Root, Key string
}

// Open finds credentials where each provider's own tools do. A URL's query holds
// the driver's settings, as in s3://logs/eu1?endpoint=http://127.0.0.1:8333.
func Open(ctx context.Context, location string) (*Place, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	scheme = strings.ToLower(scheme)
	// As in the providers' tools, a key is not URL-decoded: % and # are common in partitions.
	rest, query, _ := strings.Cut(rest, "?")
	name, key, _ := strings.Cut(rest, "/")
	if name == "" || strings.ContainsAny(name, "@:") {
		return nil, fmt.Errorf("a URL must be %s://BUCKET/PATH, with credentials in the environment and not in it", scheme)
	}
	b := &Place{Root: scheme + "://" + name + "/", Key: key}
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
		return nil, fmt.Errorf("%s%s: %w", b.Root, key, err)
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

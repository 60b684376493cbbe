// Package s3test gives tests a real S3 server, SeaweedFS, on loopback.
package s3test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"guildgraph/internal/testkit/localtest"
)

const accessKey, secretKey = "test-key", "test-secret"

// Bucket is a bucket named logs on a server that lasts as long as a test.
type Bucket struct {
	Endpoint string
	t        *testing.T
	client   *s3.Client
}

// Start starts a server, and points the AWS variables at it and away from everything else.
func Start(t *testing.T) *Bucket {
	t.Helper()
	weed := localtest.Program(t, "SeaweedFS", cmp.Or(os.Getenv("GUILDGRAPH_TEST_WEED"), "weed"))
	dir := t.TempDir()
	identities := filepath.Join(dir, "s3.json")
	check(t, os.WriteFile(identities, fmt.Appendf(nil,
		`{"identities":[{"name":"test","credentials":[{"accessKey":%q,"secretKey":%q}],"actions":["Admin","Read","List","Write"]}]}`,
		accessKey, secretKey), 0o600))
	args := []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
		"-master.volumeSizeLimitMB=8", "-volume.max=32", "-volume.minFreeSpace=0",
		"-s3", "-s3.config=" + identities, "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0",
	}
	flags := []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"}
	ports := localtest.FreePorts(t, len(flags))
	for i, flag := range flags {
		args = append(args, fmt.Sprintf("-%s=%d", flag, ports[i]))
	}
	endpoint := fmt.Sprintf("http://127.0.0.1:%d", ports[0])

	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), weed, args...)
	server.Dir, server.Env, server.Stdout, server.Stderr = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}, &log, &log
	check(t, server.Start())
	t.Cleanup(func() {
		_ = server.Wait() // The test's context has killed it.
		for _, port := range ports {
			// It puts these in /tmp whatever it is told.
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-%d.sock", port))
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
		if t.Failed() {
			t.Logf("SeaweedFS said:\n%s", log.Bytes()[max(0, log.Len()-4000):])
		}
	})

	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": accessKey, "AWS_SECRET_ACCESS_KEY": secretKey, "AWS_SESSION_TOKEN": "", "AWS_PROFILE": "",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ENDPOINT_URL": endpoint, "AWS_ENDPOINT_URL_S3": endpoint,
		"AWS_CONFIG_FILE": filepath.Join(dir, "none"), "AWS_SHARED_CREDENTIALS_FILE": filepath.Join(dir, "none"),
	} {
		t.Setenv(name, value)
	}
	client := s3.New(s3.Options{
		BaseEndpoint: &endpoint, Region: "us-east-1", UsePathStyle: true, Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(accessKey, secretKey, ""),
	})
	bucket := &Bucket{Endpoint: endpoint, t: t, client: client}
	var err error
	// A write is the first thing that needs every part of the server.
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		_, _ = client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("logs")})
		if err = bucket.Put("_ready", "x"); err == nil {
			return bucket
		}
	}
	t.Fatalf("SeaweedFS did not start: %v", err)
	return nil
}

// Put writes an object.
func (b *Bucket) Put(key, content string) error {
	_, err := b.client.PutObject(b.t.Context(), &s3.PutObjectInput{Bucket: new("logs"), Key: &key, Body: strings.NewReader(content)})
	return err
}

// Get reads an object.
func (b *Bucket) Get(key string) string {
	b.t.Helper()
	object, err := b.client.GetObject(b.t.Context(), &s3.GetObjectInput{Bucket: new("logs"), Key: &key})
	check(b.t, err)
	defer object.Body.Close()
	content, err := io.ReadAll(object.Body)
	check(b.t, err)
	return string(content)
}

// Delete removes an object.
func (b *Bucket) Delete(key string) error {
	_, err := b.client.DeleteObject(b.t.Context(), &s3.DeleteObjectInput{Bucket: new("logs"), Key: &key})
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Package kafka reads a topic as a member of a consumer group.
package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"guildgraph/config"
	"guildgraph/internal/tlsconfig"
)

const (
	// A poll's messages are held in memory, and synced in one call.
	maxMessages, maxFetchBytes = 200_000, 32 << 20
	// sessionTimeout is how long the partitions of a killed consumer wait for the next.
	sessionTimeout = 10 * time.Second
	requestTimeout = 30 * time.Second
)

// Message is one record of the topic.
type Message struct {
	// Partition is the topic's URL, and then the partition's number.
	Partition string
	Offset    int64
	// Value is empty for a tombstone, and for the marker that ends a transaction.
	Value []byte
	// Stream identifies the partition, as this group reads it, among those of all clusters.
	Stream string
	// Oldest is the first offset that the partition still had.
	Oldest int64
}

// Consumer is not safe for concurrent use.
type Consumer struct {
	// client asks about the cluster, and member reads the topic once it has joined.
	client, member             *kgo.Client
	options                    []kgo.Opt
	url, topic, group, cluster string
}

// IsURL reports whether a location is meant for this package.
func IsURL(location string) bool { return strings.HasPrefix(strings.ToLower(location), "kafka://") }

var topicURL = regexp.MustCompile(`^(?i:kafka)://([^/@?#]+)/([\w.-]+)/?$`)

// New checks the URL and the settings.
func New(url string, settings config.Kafka) (*Consumer, error) {
	parts := topicURL.FindStringSubmatch(url)
	if parts == nil {
		// The URL is not shown, since it may hold a password.
		return nil, errors.New("a topic's URL is kafka://HOST:PORT/TOPIC, with commas between brokers; the login, TLS and the group go in the kafka settings")
	}
	brokers := strings.Split(parts[1], ",")
	secure, err := tlsconfig.Client(tlsconfig.Settings{
		Section: "kafka", Enabled: *cmp.Or(settings.TLS, new(slices.ContainsFunc(brokers, isRemote))), CAFile: settings.CAFile, CertFile: settings.CertFile, KeyFile: settings.KeyFile, ServerName: settings.ServerName,
	})
	if err != nil {
		return nil, err
	}
	login, err := mechanisms(settings)
	if err != nil {
		return nil, err
	}
	c := &Consumer{url: strings.TrimSuffix(url, "/"), topic: parts[2], group: settings.Group, options: []kgo.Opt{
		kgo.SeedBrokers(brokers...), kgo.ClientID("guildgraph"), kgo.DialTLSConfig(secure), kgo.SASL(login...), kgo.DisableClientMetrics(),
	}}
	c.client, err = kgo.NewClient(c.options...)
	return c, err
}

func isRemote(broker string) bool { return !tlsconfig.IsLocal((&url.URL{Host: broker}).Hostname()) }

// Join starts to read, or starts again. Check must have passed. Each partition is read from the offset that
// resume returns for its stream, or with -1 from its oldest message. The group's own offsets only show the lag.
func (c *Consumer) Join(resume func(ctx context.Context, stream string) (int64, error)) (err error) {
	c.leave()
	c.member, err = kgo.NewClient(append(slices.Clip(c.options),
		kgo.ConsumeTopics(c.topic), kgo.ConsumerGroup(c.group), kgo.DisableAutoCommit(), kgo.SessionTimeout(sessionTimeout),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.KeepControlRecords(), kgo.FetchMaxBytes(maxFetchBytes), kgo.FetchMaxPartitionBytes(maxFetchBytes),
		kgo.AdjustFetchOffsetsFn(func(ctx context.Context, offsets map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
			for partition := range offsets[c.topic] {
				next, err := resume(ctx, c.stream(partition))
				if err != nil {
					return nil, err
				}
				if offsets[c.topic][partition] = kgo.NewOffset().AtStart(); next >= 0 {
					offsets[c.topic][partition] = kgo.NewOffset().At(next)
				}
			}
			return offsets, nil
		}),
	)...)
	return err
}

func (c *Consumer) stream(partition int32) string {
	return fmt.Sprintf("%q", []string{c.cluster, c.group, c.topic, strconv.Itoa(int(partition))})
}

func mechanisms(s config.Kafka) ([]sasl.Mechanism, error) {
	if s.User == "" && s.Password+s.Mechanism != "" {
		return nil, errors.New("kafka.password and kafka.mechanism need kafka.user")
	} else if s.User == "" {
		return nil, nil
	}
	switch auth := (scram.Auth{User: s.User, Pass: s.Password}); strings.ToLower(s.Mechanism) {
	case "", "plain":
		return []sasl.Mechanism{plain.Auth{User: s.User, Pass: s.Password}.AsMechanism()}, nil
	case "scram-sha-256":
		return []sasl.Mechanism{auth.AsSha256Mechanism()}, nil
	case "scram-sha-512":
		return []sasl.Mechanism{auth.AsSha512Mechanism()}, nil
	}
	return nil, fmt.Errorf("kafka.mechanism must be plain, scram-sha-256 or scram-sha-512, not %q", s.Mechanism)
}

// Check asks for the topic, since a consumer would wait in silence for one that it cannot reach.
func (c *Consumer) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := c.client.Ping(ctx); err != nil {
		return fmt.Errorf("cannot reach %s; check the address, and the kafka settings for the login and for TLS, which is on beyond loopback unless kafka.tls is false: %w", c.url, err)
	}
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &c.topic}}
	answer, err := request.RequestWith(ctx, c.client)
	if err == nil && len(answer.Topics) > 0 {
		err = kerr.ErrorForCode(answer.Topics[0].ErrorCode)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", c.url, err)
	}
	if c.member == nil && answer.ClusterID != nil {
		c.cluster = *answer.ClusterID
	}
	return nil
}

// Poll waits for messages. It may return some together with an error, and the next call goes on.
func (c *Consumer) Poll(ctx context.Context) ([]Message, error) {
	fetches := c.member.PollRecords(ctx, maxMessages)
	var err error
	if failures := fetches.Errors(); len(failures) > 0 {
		err = fmt.Errorf("%s: %w", c.url, failures[0].Err)
	}
	var messages []Message
	fetches.EachPartition(func(p kgo.FetchTopicPartition) {
		name, stream := fmt.Sprintf("%s/%d", c.url, p.Partition), c.stream(p.Partition)
		for _, r := range p.Records {
			if r.Attrs.IsControl() {
				r.Value = nil
			}
			messages = append(messages, Message{Partition: name, Offset: r.Offset, Value: r.Value, Stream: stream, Oldest: min(p.LogStartOffset, r.Offset)})
		}
	})
	return messages, err
}

// Commit tells the group that all polled messages are done with.
func (c *Consumer) Commit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := c.member.CommitUncommittedOffsets(ctx); err != nil {
		return fmt.Errorf("cannot commit the offsets of %s, so the group's lag looks larger than it is: %w", c.url, err)
	}
	return nil
}

// Close leaves the group, and commits nothing.
func (c *Consumer) Close() {
	c.leave()
	c.client.Close()
}

func (c *Consumer) leave() {
	if c.member == nil {
		return
	}
	// Without a limit, leaving would wait for a broker that is down.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if c.member.LeaveGroupContext(ctx) == nil {
		c.member.Close()
	}
}

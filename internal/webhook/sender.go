package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"guildgraph/config"
	"guildgraph/game"
)

const (
	defaultTimeout = 15 * time.Second
	// maxAnswerBytes is how much of an answer is read, which lets the connection be used again.
	maxAnswerBytes = 64 << 10
)

// Sender makes requests to one webhook. It is safe for concurrent use.
type Sender struct {
	settings config.Webhook
	url      string
	signers  []*standardwebhooks.Webhook
	client   *http.Client
}

// NewSender fails if the webhook's URL or secret is missing or malformed.
func NewSender(settings config.Webhook) (*Sender, error) {
	address, keys, err := settings.Credentials()
	if err != nil {
		return nil, err
	}
	if settings.Format == config.FormatDiscord {
		// Without it, Discord reports success for a message that it did not save.
		query := address.Query()
		query.Set("wait", "true")
		address.RawQuery = query.Encode()
	}
	s := &Sender{settings: settings, url: address.String(), client: &http.Client{
		Timeout: cmp.Or(settings.Timeout, defaultTimeout),
		// A redirect would take players' data to an address that the user did not choose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for _, key := range keys {
		signer, err := standardwebhooks.NewWebhookRaw(key)
		if err != nil {
			return nil, err
		}
		s.signers = append(s.signers, signer)
	}
	return s, nil
}

// Interval is the least time to leave between two requests, to stay within a chat service's rate limit.
func (s *Sender) Interval() time.Duration {
	return map[string]time.Duration{config.FormatSlack: time.Second, config.FormatDiscord: 2 * time.Second}[s.settings.Format]
}

// SendEvent makes one attempt to send an event that is in no queue.
func (s *Sender) SendEvent(ctx context.Context, event game.WebhookEvent) error {
	return s.Send(ctx, game.Delivery{ID: newID(event.Timestamp, 0), Events: []game.WebhookEvent{event}})
}

// Send makes one attempt at a delivery. Any error is a *SendError.
func (s *Sender) Send(ctx context.Context, d game.Delivery) error {
	if len(d.Events) > 1 && !s.settings.IsChat() {
		return &SendError{cause: "it was queued as a chat message, and the webhook's format is now json", Final: true}
	}
	request, err := s.request(ctx, d)
	if err != nil {
		return &SendError{cause: "the request cannot be encoded", Final: true}
	}
	answer, err := s.client.Do(request)
	if err != nil {
		return s.transportError(err)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(answer.Body, maxAnswerBytes)) // The status alone decides.
	if answer.StatusCode/100 == 2 {
		return nil
	}
	return s.statusError(answer, body)
}

func (s *Sender) request(ctx context.Context, d game.Delivery) (*http.Request, error) {
	var payload any = d.Events[0]
	switch s.settings.Format {
	case config.FormatSlack:
		payload = slackBody(newMessage(d.Events))
	case config.FormatDiscord:
		payload = discordBody(newMessage(d.Events))
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "guildgraph")
	return request, s.sign(request.Header, d.ID, body)
}

func (s *Sender) sign(header http.Header, id string, body []byte) (err error) {
	now, signatures := time.Now(), make([]string, len(s.signers))
	for i, signer := range s.signers {
		if signatures[i], err = signer.Sign(id, now, body); err != nil {
			return err
		}
	}
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if len(signatures) > 0 {
		header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	}
	return nil
}

package webhook

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"guildgraph/game"
	"guildgraph/internal/backoff"
)

// By default a delivery is tried for about 30 hours: again after 1 s, 4 s, 16 s and so on, up to 8 h.
var retryDelays = backoff.Delays{First: time.Second, Max: 8 * time.Hour, Factor: 4}

const (
	defaultAttempts = 12
	// maxRetryAfter bounds the pause that a receiver can ask for.
	maxRetryAfter = time.Hour
	// maxAge keeps stale news from going out, as after an old backup is restored.
	maxAge = 7 * 24 * time.Hour
)

// SendError says why an attempt failed. Its text is stored and logged, so it is made of our
// own words: Go's errors quote the URL, whose host may be a secret too, and an answer may echo it.
type SendError struct {
	cause string
	// Final says that another attempt would fail too.
	Final bool
	// Pause is how long to send the receiver nothing at all, since it asked for that or did not answer.
	Pause time.Duration
}

func (e *SendError) Error() string { return e.cause }

// ErrGone ends a delivery that was answered with 410, and each later one of that server, until the user retries or discards them.
var ErrGone = &SendError{cause: "the receiver answered 410 Gone, so it is sent nothing until `guildgraph webhooks retry`", Final: true}

// CheckAge returns a final error for a delivery that is too old to send.
func CheckAge(d game.Delivery, now time.Time) error {
	if now.Sub(d.QueuedAt) > maxAge {
		return &SendError{cause: "it was not sent within 7 days", Final: true}
	}
	return nil
}

// RecordFailure counts an attempt that failed, and either schedules the next or gives up.
func (s *Sender) RecordFailure(d *game.Delivery, failure *SendError, now time.Time) {
	d.Attempts++
	d.Error, d.At = failure.Error(), now
	if failure.Final || d.Attempts >= cmp.Or(s.settings.Attempts, defaultAttempts) {
		d.State = game.DeliveryFailed
		return
	}
	d.At = now.Add(max(retryDelays.After(d.Attempts), failure.Pause))
}

func (s *Sender) transportError(err error) *SendError {
	failure := &SendError{cause: "the connection failed, or the answer was not HTTP", Pause: retryDelays.First}
	if errors.Is(err, context.Canceled) {
		failure.cause = "guildgraph was stopped before the answer came"
	} else if _, ok := errors.AsType[*net.DNSError](err); ok {
		failure.cause = "the host's name cannot be resolved"
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		failure.cause = fmt.Sprintf("there was no answer within %s", s.client.Timeout)
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		failure.cause = "the receiver's TLS certificate is expired, untrusted or for another host"
	} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
		failure.cause = "the connection failed: " + errno.Error()
	}
	return failure
}

func (s *Sender) statusError(answer *http.Response, body []byte) *SendError {
	status := answer.StatusCode
	if status == http.StatusGone {
		return ErrGone
	}
	failure := &SendError{
		cause: strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s", status, http.StatusText(status))),
		Pause: parseRetryAfter(answer.Header.Get("Retry-After"), time.Now()),
	}
	if status/100 == 3 {
		failure.cause += ", and redirects are not followed"
	}
	if s.settings.IsChat() {
		// A program's 404 may pass with its next deployment. A chat service's means that the webhook is deleted.
		failure.Final = status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests
		if code := chatErrorCode(body); code != "" && !strings.Contains(s.url, code) {
			failure.cause += " (" + code + ")"
		}
	}
	return failure
}

var slackErrorCode = regexp.MustCompile(`^[a-z_]{1,40}$`)

// chatErrorCode returns a word of Slack's, such as channel_is_archived, or a number of Discord's.
func chatErrorCode(body []byte) string {
	var discord struct{ Code int }
	if json.Unmarshal(body, &discord) == nil && discord.Code != 0 {
		return "code " + strconv.Itoa(discord.Code)
	}
	return string(slackErrorCode.Find(body))
}

// parseRetryAfter takes seconds or a date, and returns 0 for anything else.
func parseRetryAfter(header string, now time.Time) time.Duration {
	seconds, err := strconv.ParseFloat(header, 64)
	if date, dateErr := http.ParseTime(header); dateErr == nil {
		seconds, err = date.Sub(now).Seconds(), nil
	}
	if err != nil || !(seconds > 0) {
		return 0
	}
	return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
}

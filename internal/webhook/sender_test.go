package webhook

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/testkit/hooktest"
)

func sendTest(t *testing.T, settings config.Webhook) *SendError {
	t.Helper()
	sender, err := NewSender(settings)
	if err != nil {
		t.Fatal(err)
	}
	failure, _ := errors.AsType[*SendError](sender.SendEvent(t.Context(), TestEvent("eu1", noon)))
	return failure
}

func TestARequestIsSignedWithEverySecretOfARotation(t *testing.T) {
	const other = "YW5vdGhlciBrZXkgZm9yIHRoZSByb3RhdGlvbg=="
	receiver := hooktest.Start(t) // It verifies each signature.
	for _, secrets := range []string{hooktest.Secret, other + " " + hooktest.Secret, hooktest.Secret + " " + other} {
		t.Setenv("HOOK_SECRET", secrets)
		if failure := sendTest(t, config.Webhook{URL: receiver.URL, SecretEnv: "HOOK_SECRET"}); failure != nil {
			t.Fatal(failure)
		}
	}
	const want = `{"type":"webhook.test","timestamp":"2025-03-10T12:00:00Z","data":{"server":"eu1","summary":"This is a test. The webhook works."}}`
	if got := receiver.Take(); len(got) != 3 || string(got[0].Body) != want || got[0].ID == got[1].ID {
		t.Errorf("got %+v", got)
	}
	discord := receiver.Webhook("chat", config.FormatDiscord)
	discord.URL += "?thread_id=5"
	if failure := sendTest(t, discord); failure != nil || receiver.Take()[0].Query != "thread_id=5&wait=true" {
		t.Errorf("Discord is not asked to confirm: %v", failure)
	}
}

func TestAFailureIsClassedAndNeverQuotesTheURL(t *testing.T) {
	receiver, elsewhere := hooktest.Start(t), hooktest.Start(t)
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	say := func(status int, body, retryAfter string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for _, c := range []struct {
		format, url string
		timeout     time.Duration
		answer      http.HandlerFunc
		want        SendError
	}{
		{answer: hooktest.Status(404), want: SendError{cause: "the receiver answered 404 Not Found"}},
		{answer: hooktest.Status(410), want: SendError{cause: ErrGone.cause, Final: true}},
		{answer: say(503, "", "1e30"), want: SendError{cause: "the receiver answered 503 Service Unavailable", Pause: time.Hour}},
		{answer: http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP, want: SendError{cause: "the receiver answered 307 Temporary Redirect, and redirects are not followed"}},
		{answer: hooktest.Hang, timeout: 50 * time.Millisecond, want: SendError{cause: "there was no answer within 50ms", Pause: time.Second}},
		{url: closed.URL + "/" + hooktest.Token, want: SendError{cause: "the connection failed: connection refused", Pause: time.Second}},
		{url: untrusted.URL + "/" + hooktest.Token, want: SendError{cause: "the receiver's TLS certificate is expired, untrusted or for another host", Pause: time.Second}},
		{format: "slack", answer: say(403, "action_prohibited", ""), want: SendError{cause: "the receiver answered 403 Forbidden (action_prohibited)", Final: true}},
		{format: "slack", answer: say(500, "token", ""), want: SendError{cause: "the receiver answered 500 Internal Server Error"}},
		{format: "discord", answer: say(404, `{"code": 10015}`, ""), want: SendError{cause: "the receiver answered 404 Not Found (code 10015)", Final: true}},
		{format: "discord", answer: say(429, "{}", "1.5"), want: SendError{cause: "the receiver answered 429 Too Many Requests", Pause: 1500 * time.Millisecond}},
	} {
		receiver.Answer(c.answer)
		settings := receiver.Webhook("hook", c.format)
		settings.Timeout = c.timeout
		if c.url != "" {
			settings.URL = c.url
		}
		if got := sendTest(t, settings); got == nil || *got != c.want {
			t.Errorf("got %#v, want %#v", got, c.want)
		}
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	d := game.Delivery{State: game.DeliveryPending, QueuedAt: noon}
	var waits []string
	for new(Sender).RecordFailure(&d, &SendError{}, noon); d.State == game.DeliveryPending; new(Sender).RecordFailure(&d, &SendError{}, noon) {
		waits = append(waits, d.At.Sub(noon).String())
	}
	if want := strings.Fields("1s 4s 16s 1m4s 4m16s 17m4s 1h8m16s 4h33m4s 8h0m0s 8h0m0s 8h0m0s"); !slices.Equal(waits, want) || d.Attempts != 12 {
		t.Errorf("%d attempts, after %v", d.Attempts, waits)
	}
	if CheckAge(d, noon.AddDate(0, 0, 7)) != nil || CheckAge(d, noon.AddDate(0, 0, 8)) == nil {
		t.Error("a delivery must expire after 7 days")
	}
	for header, want := range map[string]time.Duration{"Mon, 10 Mar 2025 12:01:00 GMT": time.Minute, "30": 30 * time.Second, "-1": 0, "NaN": 0, "soon": 0} {
		if got := parseRetryAfter(header, noon); got != want {
			t.Errorf("Retry-After: %s gives %s", header, got)
		}
	}
}

package config

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
)

// The formats of a webhook's body.
const (
	FormatJSON    = "json"
	FormatSlack   = "slack"
	FormatDiscord = "discord"
)

// The lengths of a secret that Standard Webhooks allows.
const minSecretBytes, maxSecretBytes = 24, 64

// Webhooks are the receivers of events.
type Webhooks []Webhook

// Webhook is one receiver. No error about it quotes its URL or its secret.
type Webhook struct {
	// Name is all that is stored of a webhook, and all that logs show.
	Name string `json:"name"`
	// Format is FormatJSON if empty.
	Format string `json:"format"`
	URL    string `json:"url"`
	// Secret signs each request. During a rotation it holds several, separated by spaces.
	Secret string `json:"secret"`
	// URLEnv and SecretEnv name variables that hold the two above, to keep them out of the file.
	URLEnv    string `json:"url_env"`
	SecretEnv string `json:"secret_env"`

	// Events are the types to send. None means all, except that chat leaves out run.published and incident.over.
	Events []game.EventType `json:"events"`
	// Servers are those to send events about; none means all.
	Servers []string `json:"servers"`
	// MinLoss leaves out the incidents and players whose expected loss is lower.
	MinLoss float64 `json:"min_loss"`

	// Attempts limits how often one delivery is tried; 0 stands for 12.
	Attempts int `json:"attempts"`
	// Timeout bounds one attempt; 0 stands for 15 seconds.
	Timeout time.Duration `json:"timeout"`
}

// IsChat reports whether people read the webhook, and not a program.
func (w Webhook) IsChat() bool { return w.Format == FormatSlack || w.Format == FormatDiscord }

// Covers reports whether the webhook takes events about a server.
func (w Webhook) Covers(server string) bool {
	return len(w.Servers) == 0 || slices.Contains(w.Servers, server)
}

// Subscriptions returns what the webhooks ask to be told about a server.
func (all Webhooks) Subscriptions(server string) (subscriptions []game.Subscription) {
	for _, w := range all {
		if w.Covers(server) {
			subscriptions = append(subscriptions, game.Subscription{Webhook: w.Name, Events: w.EventTypes(), MinLoss: w.MinLoss, Digest: w.IsChat()})
		}
	}
	return subscriptions
}

// EventTypes returns Events, or their default.
func (w Webhook) EventTypes() []game.EventType {
	if len(w.Events) > 0 {
		return w.Events
	}
	return slices.DeleteFunc(game.EventTypes(), func(t game.EventType) bool {
		return w.IsChat() && (t == game.EventRunPublished || t == game.EventIncidentOver)
	})
}

// Credentials returns the webhook's URL and its signing keys. Load does not read
// the variables that hold them, so that commands which send nothing need not have them.
func (w Webhook) Credentials() (address *url.URL, keys [][]byte, err error) {
	rawURL, urlErr := valueOrEnv(w.URL, w.URLEnv, "url_env")
	secret, secretErr := valueOrEnv(w.Secret, w.SecretEnv, "secret_env")
	if err = cmp.Or(urlErr, secretErr); err == nil {
		address, urlErr = parseWebhookURL(rawURL)
		keys, secretErr = parseSecrets(secret)
		err = cmp.Or(urlErr, secretErr)
	}
	if err != nil {
		return nil, nil, game.Errorf(game.ErrInvalid, "webhook %s: %w", w.Name, err)
	}
	return address, keys, nil
}

func valueOrEnv(value, variable, setting string) (string, error) {
	if variable == "" {
		return value, nil
	}
	if value = strings.TrimSpace(os.Getenv(variable)); value == "" {
		// The variable is not named, since the secret itself may have been put in its place.
		return "", fmt.Errorf("the variable that its %s names is not set", setting)
	}
	return value, nil
}

func parseWebhookURL(raw string) (*url.URL, error) {
	address, err := url.Parse(raw)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("its url must look like https://host/path")
	}
	return address, nil
}

func parseSecrets(secrets string) (keys [][]byte, _ error) {
	for secret := range strings.SplitSeq(secrets, " ") {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		switch {
		case secret == "":
		case err != nil || len(key) < minSecretBytes || len(key) > maxSecretBytes:
			return nil, fmt.Errorf("its secret must be %d to %d bytes in base64, with or without whsec_ in front; `openssl rand -base64 32` makes one", minSecretBytes, maxSecretBytes)
		default:
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func (all Webhooks) validate() error {
	for i, w := range all {
		if !plainName.MatchString(w.Name) {
			return fmt.Errorf("webhooks.%d needs a name of %s", i, nameRule)
		}
		if slices.ContainsFunc(all[:i], func(other Webhook) bool { return other.Name == w.Name }) {
			return fmt.Errorf("webhooks.%d: another webhook is named %s", i, w.Name)
		}
		if err := cmp.Or(w.validate(), w.validateCredentials()); err != nil {
			return fmt.Errorf("webhooks.%d (%s): %w", i, w.Name, err)
		}
	}
	return nil
}

func (w Webhook) validate() error {
	switch {
	case w.Format != "" && w.Format != FormatJSON && !w.IsChat():
		return errors.New("its format must be json, slack or discord")
	case !(w.MinLoss >= 0):
		return errors.New("its min_loss cannot be negative")
	case w.Attempts < 0 || w.Attempts > 100:
		return errors.New("its attempts must be from 1 to 100")
	case w.Timeout != 0 && (w.Timeout < 10*time.Millisecond || w.Timeout > time.Minute):
		return errors.New("its timeout must be a time with its unit, such as 10s, and at most 1m")
	}
	for _, t := range w.Events {
		if !slices.Contains(game.EventTypes(), t) {
			return fmt.Errorf("there is no event %.30q; there are %v", t, game.EventTypes())
		}
	}
	return nil
}

func (w Webhook) validateCredentials() error {
	switch {
	case (w.URL == "") == (w.URLEnv == ""):
		return errors.New("it needs one of url and url_env")
	case w.Secret != "" && w.SecretEnv != "":
		return errors.New("it takes only one of secret and secret_env")
	case strings.TrimSpace(w.Secret+w.SecretEnv) == "" && !w.IsChat():
		return errors.New("it needs a secret or a secret_env to sign with, unless its format is slack or discord; `openssl rand -base64 32` makes one")
	}
	if _, err := parseWebhookURL(w.URL); err != nil && w.URL != "" {
		return err
	}
	_, err := parseSecrets(w.Secret)
	return err
}

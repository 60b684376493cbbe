package config_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWrongWebhookIsRefusedWithoutQuotingItsSecrets(t *testing.T) {
	const good = "name: a, url: 'https://example.com/hush', secret: hushhushhushhushhushhushhushhush"
	for entry, want := range map[string]string{
		"{url: 'https://example.com/hush'}":                       "webhooks.0 needs a name",
		"{name: 'https://example.com/hush'}":                      "webhooks.0 needs a name",
		"{" + good + "}, {" + good + "}":                          "webhooks.1: another webhook is named a",
		"{name: a, format: slack}":                                "one of url and url_env",
		"{name: a, format: slack, url: 'example.com/hush'}":       "must look like https://",
		"{name: a, format: slack, url: 'https://hush:port/%zz'}":  "must look like https://",
		"{name: a, url: 'https://example.com/hush'}":              "needs a secret",
		"{name: a, url_env: A, secret: hush}":                     "24 to 64 bytes in base64",
		"{name: a, url_env: A, secret: 'hush!hushhushhushhushh'}": "24 to 64 bytes in base64",
		"{name: a, url: ['https://example.com/hush']}":            "url",
		"'https://example.com/hush'":                              "webhooks",
		"{" + good + ", format: teams}":                           "json, slack or discord",
		"{" + good + ", events: [incident]}":                      "incident.new",
		"{" + good + ", timeout: 10}":                             "with its unit",
		"{" + good + ", attempts: -1}":                            "from 1 to 100",
		"{" + good + ", server: eu1}":                             "did you mean webhooks.0.servers",
	} {
		_, _, err := load(t, "webhooks: ["+entry+"]")
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hush") {
			t.Errorf("%s: got %s, want %q", entry, got, want)
		}
	}
}

func TestAWebhooksVariablesAreNeededOnlyToSend(t *testing.T) {
	c, _, err := load(t, "webhooks: [{name: a, format: discord, url_env: HOOK_URL, servers: [eu1]}]")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(c.Webhooks.Subscriptions("eu1"), c.Webhooks.Subscriptions("eu2")); got != "[{a [run.held run.failed incident.new incident.worse player.at_risk] 0 true}] []" {
		t.Error(got)
	}
	if _, _, err := c.Webhooks[0].Credentials(); !strings.Contains(fmt.Sprint(err), "url_env names is not set") {
		t.Error(err)
	}
	t.Setenv("HOOK_URL", "https://example.com/path\n")
	if address, _, err := c.Webhooks[0].Credentials(); err != nil || address.Path != "/path" {
		t.Error(address, err)
	}
}

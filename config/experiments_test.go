package config_test

import (
	"strings"
	"testing"
)

func TestWrongExperimentsAndServiceSettingsAreRefused(t *testing.T) {
	const arms = "arms: [{name: a}, {name: b, model: level}]"
	for yaml, want := range map[string]string{
		"experiments: [{name: x, arms: [{name: a}]}]":                                    "at least two arms",
		"experiments: [{name: x, arms: [{name: a}, {name: a}]}]":                         "two arms are named a",
		"experiments: [{name: x, arms: [{name: a}, {name: b, weight: -1}]}]":             "weight of arm b",
		"experiments: [{name: a/b, " + arms + "}]":                                       "its name",
		"experiments: [{name: x, " + arms + "}, {name: z, servers: [eu], " + arms + "}]": "shares a server with x",
		"experiments: [{name: x, stopped: true, " + arms + "}, {name: z, " + arms + "}]": "",
		"serve: {listen: 8080}":     "serve.listen",
		"serve: {tls_cert: a.pem}":  "go together",
		"serve: {rate_limit: -1}":   "serve.rate_limit",
		"serve: {log_format: yaml}": "serve.log_format",
	} {
		if _, _, err := load(t, yaml); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
}

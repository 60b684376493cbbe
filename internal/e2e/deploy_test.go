package e2e_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"guildgraph/internal/testkit/localtest"
	"guildgraph/internal/testkit/neotest"
)

const chart = "../../deploy/helm/guildgraph"

type probe struct {
	HTTPGet struct{ Path string } `yaml:"httpGet"`
}

type container struct {
	Name string
	Args []string
	Env  []struct {
		Name, Value string
		ValueFrom   struct {
			Secret struct{ Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
}

type workload struct {
	Template struct {
		Spec struct {
			Init       []container `yaml:"initContainers"`
			Containers []container
		}
	}
	Job *struct{ Spec workload } `yaml:"jobTemplate"`
}

// render returns the chart's containers by name, and its settings file.
func render(t *testing.T, values string) (containers map[string]container, settings string) {
	helm := exec.Command(localtest.Program(t, "Helm", "helm"), "template", "scores", chart, "--values", "-")
	helm.Stdin, helm.Stderr = strings.NewReader(values), os.Stderr
	containers = map[string]container{}
	for documents := yaml.NewDecoder(bytes.NewReader(must(helm.Output()))); ; {
		var d struct {
			Spec workload
			Data map[string]string
		}
		if err := documents.Decode(&d); err == io.EOF { //nolint:errorlint // The decoder returns it bare.
			return containers, settings
		} else if err != nil {
			t.Fatal(err)
		}
		if settings += d.Data["guildgraph.yaml"]; d.Spec.Job != nil {
			d.Spec = d.Spec.Job.Spec
		}
		for _, c := range append(d.Spec.Template.Spec.Init, d.Spec.Template.Spec.Containers...) {
			containers[c.Name] = c
		}
	}
}

// in returns the user with a container's variables and no others of the product's, and its mounts under the user's folder.
func (u *user) in(c container, secret map[string]string) *user {
	inside := *u
	inside.env = []string{"PATH=" + os.Getenv("PATH")}
	for _, v := range c.Env {
		if strings.HasPrefix(v.Value, "/") {
			v.Value = filepath.Join(u.dir, v.Value)
		}
		inside.env = append(inside.env, v.Name+"="+v.Value+secret[v.ValueFrom.Secret.Key])
	}
	return &inside
}

// No cluster is involved: this runs what the pods would.
func TestTheChartsCommandsAndSettingsWork(t *testing.T) {
	t.Parallel()
	temporal := findTemporal(t)
	// The key would lock the other tests out of a shared database, and the job runs all of its servers.
	db := neotest.Private(t).Conn
	u := userOf(t, db)
	gateway, _ := u.withTemporal(temporal)
	values := map[string]any{
		"image": "guildgraph:test", "neo4j": map[string]any{"uri": db.URI, "user": db.User},
		"job": map[string]any{"sources": []string{"logs"}}, "workers": map[string]any{"replicas": 1},
	}
	settings := map[string]any{"sources": map[string]any{"logs": map[string]any{"paths": []string{u.simulate()}}}, "model": map[string]any{"name": "rules"}}
	connection := map[string]any{}
	for _, entry := range gateway.env {
		if setting, ok := strings.CutPrefix(entry, "GUILDGRAPH_TEMPORAL_"); ok {
			name, value, _ := strings.Cut(setting, "=")
			connection[strings.ToLower(name)] = value
		}
	}
	values["settings"], settings["temporal"] = settings, connection
	pods, file := render(t, string(must(yaml.Marshal(values))))
	secret := map[string]string{"neo4j-password": db.Password, "api-key": strings.Repeat("k", 32)}
	u.write("etc/guildgraph/guildgraph.yaml", file)
	u.write("run/guildgraph/api-key", secret["api-key"])

	u.in(pods["worker"], secret).start(pods["worker"].Args...)
	u.in(pods["sync-0"], secret).ok(pods["sync-0"].Args...)
	u.in(pods["sync-0"], secret).ok(pods["sync-0"].Args...) // On a day with nothing new.
	u.in(pods["run"], secret).ok(pods["run"].Args...)
	serve := pods["serve"]
	p := u.in(serve, secret).start(append(serve.Args, "--json", "--listen", "127.0.0.1:0")...)
	p.await(`{"url":`)
	url := decode[struct{ URL string }](t, p.stdout.String()).URL
	for path, want := range map[string]int{serve.Liveness.HTTPGet.Path: 200, serve.Readiness.HTTPGet.Path: 200, "/metrics": 401} {
		if status, body := get(t, url+path); status != want {
			t.Errorf("without a key, %s gives %d: %s", path, status, body)
		}
	}

	request := must(http.NewRequest(http.MethodGet, url+"/metrics", nil))
	request.Header.Set("Authorization", "Bearer "+secret["api-key"])
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	metrics := string(must(io.ReadAll(answer.Body)))
	for _, name := range regexp.MustCompile(`guildgraph_\w+`).FindAllString(string(must(os.ReadFile("../../deploy/alerts.yaml"))), -1) {
		// Nothing has failed, so that counter has no series yet.
		if name != "guildgraph_failures_total" {
			contains(t, metrics, "\n"+name+"{")
		}
	}
}

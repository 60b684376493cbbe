{{/* A CronJob's name may have 52 characters, and the longest suffix has 7. */}}
{{- define "guildgraph.name" -}}
{{ ternary .Release.Name (printf "%s-guildgraph" .Release.Name) (contains "guildgraph" .Release.Name) | trunc 45 | trimSuffix "-" }}
{{- end }}

{{/* Takes the root and a component's name. */}}
{{- define "guildgraph.labels" -}}
app.kubernetes.io/name: guildgraph
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes the root and a component's name. The checksum restarts the pods when the settings change. */}}
{{- define "guildgraph.podMetadata" -}}
labels: {{- include "guildgraph.labels" . | nindent 2 }}
annotations:
  checksum/settings: {{ toYaml (first .).Values.settings | sha256sum | quote }}
{{- end }}

{{- define "guildgraph.pod" -}}
automountServiceAccountToken: false
{{- /* A service named guildgraph would set GUILDGRAPH_PORT and the like, which are not settings. */}}
enableServiceLinks: false
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ quote . }}
{{- end }}
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
terminationGracePeriodSeconds: 45
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
volumes:
  - name: settings
    configMap: {name: {{ include "guildgraph.name" . }}}
  - name: key
    secret:
      secretName: {{ quote .Values.secret }}
      defaultMode: 288 # 0440
      items: [{key: api-key, path: api-key}]
  - name: scratch
    emptyDir: {}
{{- end }}

{{/* Takes the root, and the container's resources. */}}
{{- define "guildgraph.container" -}}
{{- $values := (first .).Values -}}
image: {{ required "set image to the one that you built from the Dockerfile" $values.image | quote }}
resources: {{ toJson (last .) }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: settings, mountPath: /etc/guildgraph, readOnly: true}
  - {name: key, mountPath: /run/guildgraph, readOnly: true}
  - {name: scratch, mountPath: /tmp}
envFrom: {{ toJson $values.envFrom }}
env:
  - {name: GUILDGRAPH_CONFIG, value: /etc/guildgraph/guildgraph.yaml}
  - {name: GUILDGRAPH_DATA_DIR, value: /tmp/guildgraph}
  - {name: GUILDGRAPH_SERVE_KEY_FILE, value: /run/guildgraph/api-key}
  - {name: GUILDGRAPH_NEO4J_URI, value: {{ required "set neo4j.uri, such as neo4j+s://graph.example.com" $values.neo4j.uri | quote }}}
  - {name: GUILDGRAPH_NEO4J_USER, value: {{ quote $values.neo4j.user }}}
  {{- with $values.neo4j.database }}
  - {name: GUILDGRAPH_NEO4J_DATABASE, value: {{ quote . }}}
  {{- end }}
  - name: GUILDGRAPH_NEO4J_PASSWORD
    valueFrom:
      secretKeyRef: {name: {{ quote $values.secret }}, key: neo4j-password}
  {{- range $values.env }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{- if .Values.workers.replicas }}
{{- $_ := required "workers need settings.temporal.address" (dig "temporal" "address" "" .Values.settings) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "guildgraph.name" . }}-worker
  labels: {{- include "guildgraph.labels" (list . "worker") | nindent 4 }}
spec:
  replicas: {{ .Values.workers.replicas }}
  selector:
    matchLabels: {{- include "guildgraph.labels" (list . "worker") | nindent 6 }}
  template:
    metadata: {{- include "guildgraph.podMetadata" (list . "worker") | nindent 6 }}
    spec:
      {{- include "guildgraph.pod" . | nindent 6 }}
      containers:
        # It has no probe: Temporal gives a stalled worker's run to another.
        - name: worker
          args: [worker]
          {{- include "guildgraph.container" (list . .Values.workers.resources) | nindent 10 }}
{{- end }}

apiVersion: v1
kind: Service
metadata:
  name: {{ include "guildgraph.name" . }}
  labels: {{- include "guildgraph.labels" (list . "service") | nindent 4 }}
spec:
  selector: {{- include "guildgraph.labels" (list . "service") | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "guildgraph.name" . }}
  labels: {{- include "guildgraph.labels" (list . "service") | nindent 4 }}
spec:
  replicas: {{ .Values.service.replicas }}
  selector:
    matchLabels: {{- include "guildgraph.labels" (list . "service") | nindent 6 }}
  template:
    metadata: {{- include "guildgraph.podMetadata" (list . "service") | nindent 6 }}
    spec:
      {{- include "guildgraph.pod" . | nindent 6 }}
      containers:
        - name: serve
          args: [serve, --listen, "0.0.0.0:8080"]
          ports:
            - {name: http, containerPort: 8080}
          {{- $scheme := ternary "HTTPS" "HTTP" (ne (dig "serve" "tls_cert" "" .Values.settings) "") }}
          # A migration may come before it listens.
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            failureThreshold: 360
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          {{- include "guildgraph.container" (list . .Values.service.resources) | nindent 10 }}

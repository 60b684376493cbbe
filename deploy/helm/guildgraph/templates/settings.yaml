apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "guildgraph.name" . }}
  labels: {{- include "guildgraph.labels" (list . "settings") | nindent 4 }}
data:
  guildgraph.yaml: {{ toYaml .Values.settings | quote }}

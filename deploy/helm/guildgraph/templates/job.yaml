{{- if .Values.job.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "guildgraph.name" . }}-daily
  labels: {{- include "guildgraph.labels" (list . "job") | nindent 4 }}
spec:
  schedule: {{ quote .Values.job.schedule }}
  timeZone: {{ quote .Values.job.timeZone }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: {{ int64 .Values.job.deadlineSeconds }}
      # Another try would not mend a wrong argument (2) or a held run (3).
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {operator: In, values: [2, 3]}
      template:
        metadata: {{- include "guildgraph.podMetadata" (list . "job") | nindent 10 }}
        spec:
          restartPolicy: Never
          {{- include "guildgraph.pod" . | nindent 10 }}
          initContainers:
            {{- range $i, $source := .Values.job.sources }}
            {{- if not (dig "sources" $source "" $.Values.settings) }}
            {{- fail (printf "job.sources names %q, which settings.sources lacks" $source) }}
            {{- end }}
            - name: sync-{{ $i }}
              args: [sync, --source, {{ quote $source }}]
              {{- include "guildgraph.container" (list $ $.Values.job.resources) | nindent 14 }}
            {{- end }}
          containers:
            - name: run
              args: [run, --all-servers{{ if .Values.workers.replicas }}, --on-workers{{ end }}]
              {{- include "guildgraph.container" (list . .Values.job.resources) | nindent 14 }}
{{- end }}

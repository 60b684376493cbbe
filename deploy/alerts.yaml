# Alert rules for Prometheus. The ages suit a daily job.
groups:
  - name: guildgraph
    rules:
      - alert: GuildgraphScoresAreStale
        expr: guildgraph_run_cutoff_age_seconds > 54 * 3600
        annotations: {summary: "The scores of {{ $labels.server }} have missed a day. A run has failed or is held, or no logs came."}
      - alert: GuildgraphLogsAreLate
        expr: guildgraph_data_age_seconds > 54 * 3600
        annotations: {summary: "The logs of {{ $labels.server }} have missed a day."}
      - alert: GuildgraphFeedIsFailing
        expr: guildgraph_feed_failing == 1
        for: 30m
        annotations: {summary: "The {{ $labels.kind }} of {{ $labels.server }} are late or unusual. See `guildgraph check`."}
      - alert: GuildgraphCannotServe
        expr: guildgraph_database_up == 0 or guildgraph_load_failing == 1
        for: 10m
        annotations: {summary: "{{ $labels.server }} is served from an older state, if at all."}
      - alert: GuildgraphBackgroundWorkFails
        expr: increase(guildgraph_failures_total[30m]) > 2
        annotations: {summary: "Work of the kind {{ $labels.kind }} keeps failing. The service's log has the cause."}

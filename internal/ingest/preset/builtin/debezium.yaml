# Debezium's change events as JSON, with or without their schema, from files or Kafka.
files:
  - has: [op, source.connector]
    # The table's rows are read by their column names. A deleted row of a log adds nothing.
    # A table of present members has no event and no time of its own, and there each change is the event.
    jq: &jq |
      def named($pattern): first(to_entries[] | select(.key | gsub("_"; "") | test("^(\($pattern))$"; "i")));
      def player: named("(player|character|char|member|user|account)(id|guid)?");
      def guild: named("(guild|clan|alliance|group)(id|guid)?");
      def of_members: [player, guild] | length == 2;
      def of_log: [named("(event|action|change|snapshot|log|left|leave|end|ended|valid|old|new|from|to|zone|amount|price|deleted|date).*|type|kind|op|operation|time|timestamp|ts|day|dt")] != [];
      def change($event; $time): {time: $time, player: player.value, guild: guild.value, event: $event}
        + ([named("(server|realm)(id)?")] | from_entries);

      objects
      # A date is a number of days since 1970, and only the schema says so.
      | [.schema.fields[]? | select(.field == "after").fields[] | select(.name == "io.debezium.time.Date").field] as $dates
      | .payload // .
      | .source.ts_ms as $now
      # MongoDB's rows are text.
      | (.before, .after) |= (if type == "string" then fromjson end | if . then .[$dates[]] |= if . then . * 86400 | todate[:10] end end)
      | if (.after // .before // {}) | of_members and (of_log | not) then
          if .op == "d" then .before | change("remove"; $now)
          elif .op == "r" then .after | change("join"; named("joined(at|on)?|jointime|joindate|createdat").value // $now)
          elif .op == "u" and .before and (.before | guild) == (.after | guild) then empty
          elif .op == "u" and (.after | guild.value) == null then .before | values | change("remove"; $now)
          else .after | select(guild.value != null) | change("join"; $now) end
        else .after end
  - has: [payload.op, payload.source.connector]
    jq: *jq

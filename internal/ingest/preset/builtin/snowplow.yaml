# Snowplow's enriched events.
files:
  # From a warehouse or an analytics SDK, with column names.
  - has: [collector_tstamp, event_id, event]
    # A structured event is named by its category and action, and its label is the guild.
    # A self-describing event is named by its schema, and its fields go under data.
    jq: &jq |
      def parsed: if type == "string" then fromjson end;
      if has("event") | not then with_entries(.key |= ascii_downcase) end
      | if .event == "struct" then
          .name = "\(.se_category)_\(.se_action)" | .data = {guild: .se_label}
        elif .event == "unstruct" then
          .data = ((.unstruct_event | parsed | .data.data) // first(to_entries[] | select(.key | startswith("unstruct_event_")).value | parsed | objects | select(any(. != null))) // {})
          | .name = if (.event_name | IN("guild", "clan", "alliance")) and .data.action then "\(.event_name)_\(.data.action)" else .event_name end
        else .name = .event end
    columns: &columns [time=derived_tstamp|collector_tstamp, player=user_id|domain_userid, server=]
    read: &read
      - kind: events
        other_events: skip
        columns:
          - event=name
          - guild=data.guild_id|data.clan_id|data.alliance_id|data.group_id|data.guild|data.clan|data.alliance|data.guild_name|data.clan_name|data.alliance_name
      - kind: purchases
        where: [event=transaction, "tr_total_base!="]
        columns: [amount=tr_total_base, currency=base_currency, id=tr_orderid]
      - kind: purchases
        where: [event=transaction, "tr_total_base="]
        columns: [amount=tr_total, currency=tr_currency, id=tr_orderid]
      # These show that a player is active, but not for how long.
      - kind: sessions
        where: [name=application_foreground|screen_view|page_view|page_ping, "user_id!="]
        columns: [start=derived_tstamp|collector_tstamp, player=user_id]
        values: ["duration:*=0"]
  # As the pipeline writes them: 131 fields between tabs, with no header.
  - first_line: '(^|\t)\d{4}-\d\d-\d\d [\d:.]+\t[^\t]*\t[a-z_]+\t[0-9a-f-]{36}\t'
    header: app_id,platform,,collector_tstamp,,event,event_id,,,,,,user_id,,,domain_userid,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,contexts,se_category,se_action,se_label,se_property,se_value,unstruct_event,tr_orderid,,tr_total,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,tr_currency,tr_total_base,,,,,base_currency,,,,,,,,,,derived_tstamp,event_vendor,event_name,,,,true_tstamp
    jq: *jq
    columns: *columns
    read: *read

# Google Analytics 4 events, exported from BigQuery as JSON or Parquet.
files:
  - has: [event_timestamp, event_name, user_pseudo_id]
    columns: [time=event_timestamp, player=user_id|user_pseudo_id, server=]
    read:
      # join_group is Google's recommended event. It has none for leaving.
      - kind: events
        other_events: skip
        columns: [event=event_name, guild=event_params.group_id|event_params.guild_id|event_params.clan_id|event_params.alliance_id]
      - kind: purchases
        where: [event_name=purchase|in_app_purchase|refund|app_store_refund, "event_value_in_usd!="]
        columns: [amount=event_value_in_usd, status=event_name, item=event_params.product_id, id=event_params.transaction_id]
        values: &status ["status:refund=refund", "status:app_store_refund=refund", "status:*=paid"]
      - kind: purchases
        where: [event_name=refund, "event_value_in_usd=", "ecommerce.refund_value_in_usd!="]
        columns: [amount=ecommerce.refund_value_in_usd, status=event_name, id=event_params.transaction_id]
        values: *status
      # Where Google has not converted the value, it is read as the game sent it. With no currency it means nothing.
      - kind: purchases
        where: [event_name=purchase|refund, "event_value_in_usd=", "ecommerce.refund_value_in_usd=", "event_params.value!=", "event_params.currency!="]
        columns: [amount=event_params.value, currency=event_params.currency, status=event_name, id=event_params.transaction_id]
        values: *status
      # Any event may carry the time that was played since the last one that did.
      - kind: sessions
        where: ["event_params.engagement_time_msec!="]
        columns: [end=event_timestamp, duration=event_params.engagement_time_msec]

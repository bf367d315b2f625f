name: chat
description: One chat system sharded by conversation, by user and by message, side by side.

cluster:
  shards: 16
  workers: 4
  service: {p50: 1ms, p99: 8ms}

tenants: {count: 100k, zipf: 0.5}           # the users

# Other columns that could be the shard key.
keys:
  conversation: {count: 200k, zipf: 0.7}    # a few groups are very busy
  message:      {count: 100k, ids: increasing}

workload:
  rate: 2500/s
  queries:
    # A query that does not name the shard key must ask every shard.
    history: {share: 55%, by: conversation}
    send:    {share: 35%, kind: insert}
    inbox:   {share: 9%, by: tenant}
    report:  {share: 1%, by: message}

duration: 30s

compare:
  by-conversation: {placement.key: conversation}
  by-user:         {placement.key: tenant}
  by-message:      {placement.key: message}

slo:
  - history.p99 < 12ms

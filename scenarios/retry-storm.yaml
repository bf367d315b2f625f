name: retry-storm
description: A ten-second stall that retries turn into a lasting outage, and two cures.

cluster:
  shards: 1
  workers: 3
  service: {type: exponential, mean: 10ms}    # so it can serve 300 calls a second

workload: {rate: 240/s}

client: {timeout: 1s, retries: 1}   # a call that timed out is still served, and its retry too

duration: 3min

events:
  - {name: stall, at: 30s, for: 10s, stall: {shard: 0}}

compare:
  storm: {}
  budget:      {client.retry_budget: 5%}      # retries can add only a twentieth
  queue-limit: {cluster.queue_limit: 100}     # nothing waits long enough to time out

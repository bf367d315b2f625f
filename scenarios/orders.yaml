name: orders
description: Orders sharded by date onto hot, warm and cold tiers, against a hash of the date.

cluster:
  shards: 6
  workers: 4
  service: {p50: 1ms, p99: 8ms}

keys:
  day: {ids: dates, from: 2021-01-01, to: 2026-12-31, count: 2191, half_life: 60d}

placement: {key: day}
data: {size: 6TB}

workload:
  rate: 3000/s
  queries:
    place-order: {share: 30%, kind: insert}       # always today
    view-order:  {share: 68%, by: day}            # mostly recent
    month-total: {share: 2%, by: day, scan: 1.4%}

duration: 30s

compare:
  # A shard a year, all alike: the newest takes every insert.
  by-year:
    placement: {strategy: range, bounds: [2022-01-01, 2023-01-01, 2024-01-01, 2025-01-01, 2026-01-01]}
  # The same ranges, with the hardware where the load is.
  tiered:
    placement: {strategy: range, bounds: [2022-01-01, 2023-01-01, 2024-01-01, 2025-01-01, 2026-01-01]}
    cluster.pools:
      cold: {shards: 0-3, workers: 1, slowdown: 5}
      warm: {shards: 4, workers: 2}
      hot:  {shards: 5, workers: 16}
  # Even load, but every scan asks every shard.
  hashed:
    placement: {strategy: hash}

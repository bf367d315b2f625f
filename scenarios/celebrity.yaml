name: celebrity
description: One key draws over a third of all traffic, and each remedy is tried in turn.

cluster:
  shards: 8
  workers: 2
  service: {p50: 2ms, p99: 10ms}

tenants: {count: 50k, top: [36%]}

workload:
  rate: 2400/s
  queries:
    view: {share: 95%}
    like: {share: 5%, kind: write}

duration: 30s

compare:
  untreated: {}
  dedicated: {placement.dedicate: 1}                  # spares the neighbours, not the celebrity
  salted:    {placement.salt: {top: 1, ways: 4}}      # a cure for writes; every read now asks four
  copied:    {placement.copy: {top: 1, ways: 4}}
  cached:    {client.cache: {top: 1, time: 200us}}
  coalesced: {client.coalesce: true}

slo:
  - p99 < 25ms

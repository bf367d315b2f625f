# A shop: a cached catalogue, a checkout across shards, and a sale that triples the traffic.
name: shop
duration: 120s
replications: 1
cluster:
  shards: 48
  replicas: 3
  zones: 3
  workers: 12
  read_from: two-choices
  write_quorum: majority
  network: 400us
  service: {p50: 1.5ms, p90: 4ms, p99: 18ms}
tenants: {count: 400k, zipf: 0.5, ids: uuid}
placement: {strategy: ring}
client: {timeout: 250ms, retries: 2, backoff: 20ms, cache: {hit_rate: 60%, time: 200us}}
workload:
  rate: 15000/s
  queries:
    browse:   {share: 85%}
    basket:   {share: 11%, kind: write}
    checkout: {share: 3%, kind: write, fanout: {keys: 3}, transaction: saga, later: [receipt]}
    search:   {share: 1%, fanout: all, wait_for: 90%}
    receipt:  {kind: write}
events:
  - {name: sale, at: 40s, for: 30s, surge: {factor: 3}}

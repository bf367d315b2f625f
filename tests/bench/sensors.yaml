# Bursts of sensor readings into a wide leaderless cluster that loses a zone.
name: sensors
duration: 30s
replications: 1
cluster:
  shards: 600
  replicas: 3
  zones: 3
  workers: 2
  replication: leaderless
  write_quorum: majority
  read_quorum: majority
  service: {type: gamma, mean: 800us, shape: 1.5}
tenants: {count: 1.5M, zipf: 0.1}
placement: {strategy: jump}
workload:
  rate: 60000/s
  arrivals: {burst: 4, share: 10%, length: 1s}
  queries:
    reading: {share: 95%, kind: write}
    chart:   {share: 5%, fanout: {keys: 6}}
events:
  - {at: 10s, for: 10s, fail: {zone: 2}}

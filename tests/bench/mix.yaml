# A service as they come: replicas, majority writes, some fan-out, timeouts and retries.
name: mix
duration: 100s
warmup: 0s
replications: 1
cluster: {shards: 32, replicas: 3, workers: 4, write_quorum: majority, read_from: random, network: 300us, service: {p50: 1ms, p99: 10ms}}
tenants: {count: 50k, zipf: 0.7}
client: {timeout: 100ms, retries: 1}
workload:
  rate: 40000/s
  queries:
    get: {share: 75%}
    put: {share: 20%, kind: write}
    list: {share: 5%, fanout: 8}

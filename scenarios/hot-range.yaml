name: hot-range
description: Automatic splits cure a hot range, but not one hot key or a key that only grows.

cluster:
  shards: 8
  workers: 2
  service: {p50: 2ms, p99: 10ms}

keys:
  row: {count: 100k, zipf: 0.55, hottest: first}    # the first range is hot

placement:
  key: row
  strategy: range
  auto_split: {above: 55%, every: 5s}

workload:
  rate: 1800/s
  queries:
    touch: {by: row, kind: write}

duration: 40s

compare:
  fixed-ranges: {placement.auto_split: null}
  hot-range: {}
  hot-key:   {keys.row: {zipf: 0, top: [40%]}}
  increasing:
    keys.row: {zipf: null, hottest: null, ids: increasing}
    workload.queries.touch: {by: null, kind: insert}

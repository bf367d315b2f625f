description: A live move to more shards, at a gentle pace and in a rush.

cluster: {shards: 4, workers: 4, service: {type: exponential, mean: 10ms}}
tenants: {count: 10k}
placement: {strategy: buckets, buckets: 48}
workload:
  rate: 1100/s
  queries:
    read:  {share: 80%}
    write: {share: 20%, kind: write}
data: {size: 6GB}    # small, so that the whole move fits in the run
migration: {copy_rate: 100MB/s, slowdown: 1.2, cutover: 50ms, soak: 10s}
events:
  - {name: reshard-starts, at: 5s, reshard: {shards: 6}}
duration: 35s
replications: 2

compare:
  gentle: {}
  rushed: {migration: {copy_rate: 400MB/s, slowdown: 2.5}}

lesson:
  title: Resharding, step by step
  order: 14
  interview: 6
  question: >-
    We hold {data.size} in {placement.buckets} buckets on {cluster.shards} busy shards, and need
    {events.0.reshard.shards}. We cannot go offline. Walk me through it.
  guess:
    ask: Copying one bucket at a time, at {migration.copy_rate}, how long does the move take?
    figure: gentle:reshard_time
  charts:
    - title: >-
        How busy the busiest machine is. A gentle copy makes queries at both its ends take
        {gentle:migration.slowdown} times as long, and a rushed one {rushed:migration.slowdown} times.
      time: utilization
    - {title: p99 latency during the move, bars: reshard_p99}
  napkin:
    - say: >-
        The new shards' part is {gentle:moved_share.theory} of {data.size}. At
        {migration.copy_rate} that takes {1s * data.size * gentle:moved_share.theory /
        migration.copy_rate}, plus the cutovers.
      expect: gentle:reshard_time ~ 1s * data.size * gentle:moved_share.theory / migration.copy_rate
  findings:
    - say: >-
        Copy: {gentle:moved_buckets} buckets are backfilled while their writes go on, and the rest
        stay put.
      expect: gentle:moved_buckets < placement.buckets
    - say: >-
        Cut over: only the bucket that is switching holds its writes, for at most
        {gentle:reshard_write_pause}.
      expect: gentle:reshard_write_pause < 1s
    - say: >-
        Soak: each old copy stays for {migration.soak} as a way back, which needs up to
        {gentle:reshard_extra_disk} of spare disk.
      expect: gentle:reshard_extra_disk > 0
    - say: >-
        Rushing ends in {rushed:reshard_time} in place of {gentle:reshard_time}, but the copy takes
        its capacity from users: p99 is {rushed:reshard_p99} against {gentle:reshard_p99}.
      expect:
        - rushed:reshard_time < gentle:reshard_time
        - rushed:reshard_p99 > 2 * gentle:reshard_p99
  answer: >-
    "Bucket by bucket. Copy a snapshot, replay its changes until it has caught up, and compare the
    two. Pause that bucket's writes for a moment, switch the routing table, and have the old shard
    refuse stale clients. Keep the old copy in step for a while, so that I can go back, and then drop
    it. I'd throttle the copy on live latency, and start while there is still headroom for it."
  next:
    ask: What if you wait until the shards are nearly full?
    set: [workload.rate=1450/s]

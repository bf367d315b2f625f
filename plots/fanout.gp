# How often a request is slower than the p99 of one call, against the shards that it waits for.
name = 'fanout'
load 'plots/style.gp'

independent(shards) = 1 - 0.99 ** shards
widest = 10; top = 0
stats data index 1:variants using (widest = greater(widest, $2), \
    top = greater(greater(top, $3), number(5))) nooutput

# The first variant's queries are named, but for those that ask one shard, which crowd together.
array query[12]; array query_x[12]; array query_y[12]; queries = 0
stats data index 1 using ($2 < 1.5 || queries == 12 ? 0 : (queries = queries + 1, \
    query[queries] = strcol(6), query_x[queries] = $2, query_y[queries] = $3)) nooutput
set for [q = 1:queries] label q query[q] at beside(query_x[q], 1), 100 * query_y[q] \
    right offset -1, 0.5 font ',12'

key_width = greater(key_width, 190)
if (variants > 1) { ignored = take_note(beside_note) }
eval with_key

set title "Requests slower than one call's p99, by fan-out" font ',16'
set xlabel 'Shards that a query asks, N (bars: 95% intervals)'
set ylabel 'Slow requests'
set logscale x 2
set xrange [widest ** -0.06:widest * 2]
set yrange [0:105 * greater(top, independent(widest * 2))]
set xtics 1, widest > 1000 ? 4 : 2
set format x '%.0f'
set format y '%g%%'

along(step) = (widest * 2) ** (step / 99.0)
plot '+' using (along($0)):(100 * independent(along($0))) with lines \
         linecolor rgb faint linewidth 1.5 title 'theory: 1 − 0.99^N', \
     for [v = 1:variants] data index v using (beside($2, v)):(100 * $3):(100 * $4):(100 * $5) \
         with yerrorbars linestyle v dashtype 1 linewidth 1.2, \
     for [v = 1:variants] data index v using (beside($2, v)):(100 * $3) with points linestyle v \
         title variant_name[v]
unset output

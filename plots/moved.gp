# The share of the data that a reshard moves: a bar for each variant, and a tick for the least possible.
name = 'moved'
load 'plots/style.gp'

array moved[variants]; array theory[variants]; theories = 0
do for [v = 1:variants] {
    moved[v] = NaN; theory[v] = NaN
    stats data index v using (is('moved') ? (moved[v] = 100 * $3) : \
        (theories = theories + 1, theory[v] = 100 * $3)) nooutput
}

left = 30 + 8 * longest_name
width = left + 720; height = 130 + 38 * variants
eval begin
set margins screen 1.0 * left / width, screen 1 - 150.0 / width, \
    screen (foot + 62.0) / (height + foot), screen 1 - 48.0 / (height + foot)
set key at graph 1, graph 1 left top Left reverse samplen 1 noautotitle

set title 'Data moved by the reshard' font ',16'
set xlabel 'Share of the data that changes shard'
set xrange [0:108]
set yrange [variants + 0.6:0.4]
set xtics 0, 20, 100
set format x '%g%%'
unset ytics
do for [v = 1:variants] {
    set label v variant_name[v] at graph 0, first v right offset -1, 0
    set label 50 + v sprintf('%.3g%%', moved[v]) at greater(moved[v], theory[v]), v left offset 1, 0
}

plot for [v = 1:variants] data index v using (only('moved', 50 * $3)):(v):(50 * $3):(0.3) \
         with boxxyerror linestyle v dashtype 1 fillstyle solid noborder, \
     for [v = 1:variants] data index v using (only('theory', 100 * $3)):(v - 0.42):(0):(0.84) \
         with vectors nohead linecolor rgb ink linewidth 2, \
     keyentry with lines linecolor rgb ink linewidth 2 title theories ? 'least possible' : ''
unset output

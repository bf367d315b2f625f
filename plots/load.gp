# Load by shard, in a panel for each variant. All panels have one scale.
name = 'load'
load 'plots/style.gp'

top = mode eq 'utilization' ? 1 : 0
stats data index 1:variants using \
    (top = greater(greater(top, $3), only('busiest', number(5)))) nooutput
do for [r = 1:rules] { top = greater(top, rule_y[r]) }
top = top > 0 ? top : 1

across = variants == 1 ? 1 : variants <= 4 ? 2 : 3
down = (variants + across - 1) / across
width = across == 3 ? 1140 : 900
panel_height = down == 1 ? 380 : down == 2 ? 260 : 210
height = 44 + down * panel_height
eval begin

set label 1 (mode eq 'utilization' ? 'Utilization by shard' : 'Share of calls by shard') \
    . ', over the whole run' at screen 0.5, 1 - 24.0 / (height + foot) center font ',16'
set yrange [0:108 * top]
set format y '%g%%'
set format x '%.0f'
set grid noxtics
set style fill solid 1 noborder
unset key
if (mode eq 'utilization') {
    set arrow 20 from graph 0, first 100 to graph 1, first 100 nohead front linecolor rgb faint
}
do for [r = 1:rules] {
    set arrow r from graph 0, first 100 * rule_y[r] to graph 1, first 100 * rule_y[r] arrowstyle 1
    set label 10 + r rule_label[r] at graph 1, first 100 * rule_y[r] right front offset 0, 0.5 \
        font ',11'
}

set multiplot
do for [v = 1:variants] {
    left = 20 + (v - 1) % across * (width - 20.0) / across
    upper = height + foot - 44.0 - (v - 1) / across * panel_height
    set margins screen (left + 62) / width, screen (left + (width - 20.0) / across - 22) / width, \
        screen (upper - panel_height + 56) / (height + foot), screen (upper - 40) / (height + foot)
    last = 0
    set autoscale x
    stats [*:*][*:*] data index v using \
        (is('busiest') ? (busiest = strcol(6), 0) : (last = greater(last, $5))) nooutput
    gap = last < 64 ? 0.4 : 0.5
    step = 2 ** int(greater(0, ceil(log((last + 1) / (last < 100 ? 8.0 : 4.0)) / log(2) - 1e-9)))
    set xrange [-0.6 - last / 100.0:last * 1.01 + 0.6]
    set xtics 0, step, greater(last, 0.5)
    set xlabel 'Shard' offset 0, 0.6
    set ylabel ((v - 1) % across ? '' : mode eq 'utilization' ? 'Utilization' : 'Share of calls')
    set label 2 variant_name[v] at graph 0, 1 offset 0, 1.4 font ',14'
    set label 3 busiest at graph 0, 1 offset 0, 0.5 font ',12' textcolor rgb faint
    plot data index v using (only('highest', $2)):(0):($4 - gap):($5 + gap):(0):(100 * $3) \
             with boxxyerror linestyle v fillstyle solid 0.55 noborder, \
         data index v using (only('bar', $2)):(0):($4 - gap):($5 + gap):(0):(100 * $3) \
             with boxxyerror linestyle v, \
         data index v using (only('busiest', $2)):(100 * $3):(100 * $4):(100 * $5) \
             with yerrorbars pointtype 0 linecolor rgb ink, \
         data index v using (only('busiest', $2)):(100 * $3) \
             with points pointtype 7 pointsize 0.35 linecolor rgb ink
    unset label 1
    unset for [n = 1:notes] label 100 + n
}
unset multiplot
unset output

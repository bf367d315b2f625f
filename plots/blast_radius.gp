# Blast radius: two bars for each variant, with their figures, since a small one has no length.
name = 'blast_radius'
load 'plots/style.gp'

array whole[variants]; array partial[variants]; array theory[variants]
top = 0
do for [v = 1:variants] {
    whole[v] = ''; partial[v] = ''; theory[v] = ''
    stats [*:*][*:*] data index v using (top = greater(top, $3), \
        is('whole') ? (whole[v] = strcol(6)) : is('partial') ? (partial[v] = strcol(6)) : \
        (theory[v] = ' (theory ' . strcol(6) . ')'), 0) nooutput
}
top = top > 0 ? 100 * top : 100

left = 30.0 + 8 * longest_name
width = left + 760
height = 190 + 50 * variants
eval begin
set margins screen left / width, screen (left + 560) / width, \
    screen (foot + 72.0) / (height + foot), screen 1 - 108.0 / (height + foot)
set label 1 'Blast radius: when one tenant takes down all its shards' \
    at screen 0.5, 1 - 24.0 / (height + foot) center font ',16'
set key at screen left / width, 1 - 42.0 / (height + foot) left top Left reverse \
    samplen 2 noautotitle
set xlabel 'Share of the other tenants'
set xrange [0:lesser(100, 1.05 * top)]
set yrange [variants + 0.5:0.5]
set format x '%g%%'
unset ytics
set style fill solid 1 noborder
do for [v = 1:variants] {
    set label 10 + v variant_name[v] at graph 0, first v right offset -1, 0
    set label 40 + v whole[v] . theory[v] at graph 1, first v - 0.18 offset 1, 0 font ',12'
    set label 70 + v partial[v] at graph 1, first v + 0.18 offset 1, 0 font ',12' \
        textcolor rgb faint
}

plot for [v = 1:variants] data index v using (only('whole', 0)):(v):(0):(100 * $3):(v - 0.35):(v) \
         with boxxyerror linestyle v, \
     for [v = 1:variants] data index v using (only('partial', 0)):(v):(0):(100 * $3):(v):(v + 0.35) \
         with boxxyerror linestyle v fillstyle solid 0.35 noborder, \
     for [v = 1:variants] data index v using (only('theory', 100 * $3)):(v - 0.18) \
         with points pointtype 12 linewidth 1.5 linecolor rgb ink, \
     keyentry with boxes linecolor rgb faint title 'lose all their shards', \
     keyentry with boxes linecolor rgb faint fillstyle solid 0.35 noborder title 'lose at least one', \
     keyentry with points pointtype 12 linewidth 1.5 linecolor rgb ink title 'theory for losing all'
unset output

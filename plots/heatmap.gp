# Utilization by shard and time, in a panel for each variant. A block's first row gives its seconds,
# rows, shards in a row, and shards. Each other is a run of cells: start, row, end and level.
name = 'heatmap'
load 'plots/style.gp'

array level_rgb[7] = [0xE6EEF5, 0xC0D6E8, 0x8FB6D6, 0x5590C0, 0x22609A, 0xFF9A1F, 0xC81E1E]
array level_name[7] = ['0–20%', '20–40%', '40–60%', '60–80%', '80–100%', '100–150%', 'over 150%']
array rows[variants]; array band[variants]; array shards[variants]
last = 0; most_rows = 0
do for [v = 1:variants] {
    stats [*:*][*:*] data index v every ::0::0 using (last = greater(last, $2), rows[v] = $3, \
        band[v] = $4, shards[v] = $5, most_rows = greater(most_rows, $3)) nooutput
}

columns = variants <= 4 ? 1 : 2
down = (variants + columns - 1) / columns
width = columns == 1 ? 900 : 1200
map_height = most_rows > 32 ? 192.0 : 128.0
map_width = width / columns - 110.0
panel_height = map_height + 86 + 18 * events
height = 70 + down * panel_height
eval begin
down_by(pixels) = 1 - pixels / (height + foot)
across(time) = (left + map_width * time / last) / width

set label 1 "Utilization of each shard's busiest machine, over time" \
    at screen 0.5, down_by(24.0) center font ',16'
do for [n = 1:7] {
    at_x = width / 2.0 + 104 * (n - 4.5)
    set object n rectangle from screen at_x / width, down_by(58.0) \
        to screen (at_x + 20) / width, down_by(44.0) fillcolor rgb level_rgb[n] \
        fillstyle solid 1 noborder noclip
    set label 10 + n level_name[n] at screen (at_x + 25) / width, down_by(51.0) font ',12'
}
set xrange [0:last]
set xlabel 'Measured time (s)' offset 0, 0.6
set ylabel 'Shard'
set format y '%.0f'
unset grid
unset key

set multiplot
do for [v = 1:variants] {
    left = 84.0 + (v - 1) % columns * width / columns
    upper = 70 + (v - 1) / columns * panel_height
    head = upper + 26 + 18 * events
    set margins screen across(0), screen across(last), \
        screen down_by(head + map_height), screen down_by(head)
    set label 2 variant_name[v] at screen across(0), down_by(upper + 12) font ',14'
    do for [e = 1:events] {
        if (has_event(v, e)) {
            caption = event_label[e]
            eval name_event
            set arrow e from first event_from[e], graph 0 to first event_from[e], graph 1 arrowstyle 1
            set arrow 10 + e from first event_until[e], graph 0 to first event_until[e], graph 1 \
                arrowstyle 1
        }
    }
    set yrange [-0.5:rows[v] * band[v] - 0.5]
    set ytics 0, 2 ** int(greater(0, ceil(log(shards[v] / 8.0) / log(2) - 1e-9))), \
        greater(shards[v] - 1, 0.5)
    # A run is a line as thick as its row, which takes far fewer bytes than a box.
    plot data index v every ::1 \
        using 2:(($3 + 0.5) * band[v] - 0.5):($4 - $2):(0):(level_rgb[int($5)]) \
        with vectors nohead linewidth map_height / rows[v] linecolor rgb variable
    unset label
    unset arrow
    unset object
}
unset multiplot
unset output

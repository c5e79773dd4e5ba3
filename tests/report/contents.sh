#!/usr/bin/env bash
# A report's tables say what was worked out by hand.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

# At 2^12 the GPU's kernel is the quicker, but its call is not.
made_up clocks <<'ROWS'
cpu 1024 1
gpu 1024 3 ok - device
cpu 4096 4
gpu 4096 3 ok - device
cpu 16384 16
gpu 16384 3 ok - device
cpu 65536 144
gpu 65536 4 inexact - device drifts
ROWS
without_gnuplot 0 report clocks
expect_equal "$(wc -l <stderr.txt)" 1
expect_text stderr.txt "install gnuplot"
expect_text stdout.txt "8 rows: 7 ok, 1 inexact."
expect_text clocks/summary.md "| 2^12 | **4.00** | 3.00 |"
expect_text clocks/summary.md "| 2^16 | 144 | **4.00**† |"
expect_text clocks/summary.md "| Geo. mean | 1.00 | **1.19**† |" # of 1/8, 1/2, 2 and 16
expect_text clocks/summary.md "| gpu | cpu | 2^12 | 2^14 | 16.0×† |"
expect_text clocks/summary.md "| gpu | 2/4 | **2.00**† | 1.19 | 65.5 | 16% |"
expect_text clocks/summary.md "| inexact | gpu | Row 8 (reduce sum f32, 2^16 elements): drifts |"
expect_text clocks/tables/sums-reduce-sum-f32-time.tex '2$^{12}$ & \textbf{4.00} & 3.00'
expect_text clocks/report.html '<td>2<sup>12</sup></td><td class="number"><b>4.00</b>'

made_up params <<'ROWS'
cpu 1024 1 ok isa=a;threads=1
cpu 1024 2 ok isa=a;threads=2
cpu 2048 8 ok isa=a;threads=1
cpu 2048 1 ok isa=a;threads=2
ROWS
without_gnuplot 0 report params
expect_text params/summary.md "| cpu | 2^10 to 2^11 | **threads=2** | 2.00 | 2.00 |"
expect_text params/summary.md "| cpu | 2^10 | threads=1 | 2.00 | 2.00 |"

# Two that are level within their intervals do not overtake each other.
printf '%s\n' "a 1 100" "b 1 100.2" "a 2 100" "b 2 99.8" | made_up level
without_gnuplot 0 report level
expect_no_text level/summary.md Overtakes

made_up failed <<'ROWS'
gpu 1 0 skipped - - absent
cpu 1 2
bad 1 0 wrong - - mistaken
gpu 2 0 skipped - - absent
cpu 2 2
bad 2 1
ROWS
without_gnuplot 0 report failed
expect_text failed/summary.md "| 1 | **2.00** | wrong |"
expect_text failed/summary.md "| skipped | gpu | Rows 1, 4 (reduce sum f32, 1 to 2 elements): absent |"
expect_text stdout.txt "No speed-up for 3 rows of sums: the baseline, gpu, has no time there (skipped: absent)."

# The terminal gets a screenful, however many sizes or backends there are.
for n in $(seq 700); do printf '%s\n' "a $n 4" "b $n 2" "c $n 1"; done | made_up long
for n in 1 2 3; do seq 700 | sed "s/.*/b& $n &/"; done | made_up wide
for run in long wide; do
  without_gnuplot 0 report $run
  expect_text stdout.txt "2100 rows: 2100 ok."
  (($(wc -l <stdout.txt) < 50 && $(LC_ALL=C.UTF-8 wc -L <stdout.txt) <= 120)) || fail "$run is too large"
done

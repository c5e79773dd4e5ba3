#!/usr/bin/env bash
# `harness plot` and `harness table`, on runs whose figures are known.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

made_up run <<'ROWS'
rival 1024 8 ok threads=auto
mine 1024 8 ok isa=auto;threads=1
mine 1024 4 ok isa=auto;threads=2
mine 1024 16 ok isa=auto;threads=4
rival 4096 32 ok threads=auto
mine 4096 64 ok isa=auto;threads=1
mine 4096 32 ok isa=auto;threads=2
mine 4096 20 ok isa=auto;threads=4
ROWS

# expect_table "LINE LINE..." ARGUMENT...
expect_table() {
  expect_exit 0 table run --out table.csv "${@:2}"
  expect_equal "$(paste -sd' ' table.csv)" "$1"
}
expect_table "Threads,rival,mine 1,32,64 2,32,32 4,32,20" --x mine.threads --y time --where size=4Ki
expect_table "Threads,1024 elements,4096 elements 1,1,1 2,2,2 4,0.5,3.2" --x threads --y scaling \
  --where backend=m* --label "2^10 elements=1024 elements" --label "2^12 elements=4096 elements"
expect_table "Elements,rival,Ours,best threads 1024,8,4,2 4096,32,20,4" --y time --best mine.threads \
  --label mine=Ours
expect_table "Elements,rival,mine threads=1,mine threads=2 1024,1,1,2 4096,1,0.5,1" --y speedup \
  --where mine.threads=1,2
expect_table "Elements,rival 1024,0.5 4096,0.625" --y speedup --baseline mine --where backend=rival
expect_table "Elements,'=1+1 1024,0.128" --y ceiling --where size=1024 --where backend=rival --label rival==1+1

expect_exit 0 table run --y time --best threads --out best.tex
expect_text best.tex "% Fits one column."
expect_text best.tex '2$^{12}$ & 32.0 & auto & \textbf{20.0} & 4'
expect_exit 0 table run --title "My caption" --out table.md
expect_text table.md "My caption"
for n in 1 2; do seq 12 | sed "s/.*/backend& $n 100/"; done | made_up wide
expect_exit 0 table wide --out wide.tex
expect_text stderr.txt "table*"
expect_text wide.tex "% Page-wide"
expect_exit 0 table wide --width column --out wide.tex
expect_text wide.tex "% Fits one column."
expect_equal "$(grep -c toprule wide.tex)" 3

expect_exit 0 plot run --x threads --y scaling --where size=4096 --out scaling.gp
expect_text scaling.gp "'ideal' at 4, 4"
expect_exit 0 plot run --y speedup --title "" --out speedup.gp
expect_text speedup.gp '"Over rival, by kernel time"'
expect_no_text speedup.gp "isa="
expect_no_text speedup.gp "reduce"

expect_refusal() {
  expect_exit 2 "${@:2}"
  expect_text stderr.txt "$1"
}
expect_refusal "rival.threads, mine.isa, mine.threads" table run --x mine.block
expect_refusal "they have f32" table run --where type=f64
expect_refusal "KEY=VALUE" table run --where f32
expect_refusal "--y takes" table run --y rate
expect_refusal "replaces nothing" table run --label other=Other
expect_refusal "no row of \`other\`" table run --y speedup --baseline other
expect_refusal "no error to show" table run --y error
expect_refusal "holds a saved run" table run --out run/results.csv
expect_refusal ".pdf, .svg, .png or .gp" plot run --out figure.jpg
for n in 1 2; do seq 13 | sed "s/.*/b& $n 100/"; done | made_up crowded
expect_refusal "narrow it with --where or --best" plot crowded --out figure.pdf
echo old >figure.pdf
without_gnuplot 2 plot run --out figure.pdf
expect_text stderr.txt "install gnuplot"
expect_equal "$(cat figure.pdf)" old

command -v gnuplot >/dev/null || skip "gnuplot is not installed"
for ending in pdf svg png; do
  expect_exit 0 plot run --x threads --where size=2^12 --out figure.$ending
  expect_equal "$(cat stderr.txt)" ""
done
expect_equal "$(head -c 4 figure.pdf)" %PDF
expect_text figure.svg Threads
expect_text figure.png IEND
expect_exit 0 plot "$SOURCE_DIR/reports/nvidia-h200/reduce_sweep" --y error --where op=sum --where type=f32 --out error.svg
expect_text error.svg "Largest relative error"

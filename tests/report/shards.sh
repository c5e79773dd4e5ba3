#!/usr/bin/env bash
# Shards are joined into the whole run, and other machines stand beside it.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

cp "$1" plugin.so
cat >study.ini <<'INI'
[study]
backends = ./plugin.so
pretend.cost = 10, 30
primitive = reduce
op = sum
type = i32
size = 1..10 step 1
samples = 10
INI
without_gnuplot 0 study.ini --out whole
for shard in 1 2 3 4 5; do
  without_gnuplot 0 study.ini --shard $shard/5 --out shard$shard
done

without_gnuplot 0 report shard4 shard1 shard5 shard3 shard2 ./shard2 --out joined
expect_no_text stdout.txt Missing
for column in row n median_us speedup; do
  expect_equal "$(cells joined/results.csv $column)" "$(cells whole/results.csv $column)"
done
expect_equal "$(wc -l <joined/samples.csv)" "$(wc -l <whole/samples.csv)"
cmp whole/experiment.ini joined/experiment.ini
cmp {whole,joined}/tables/study-reduce-sum-i32-time.tex
expect_exit 0 compare whole joined
expect_text stdout.txt "20 within the threshold"
without_gnuplot 0 report joined
expect_no_text stdout.txt Missing

without_gnuplot 0 report shard2
expect_text stdout.txt "Missing shards 1, 3 to 5 of 5. Only 4 of the 20 planned rows are here."

sed -i '$d' shard5/results.csv
without_gnuplot 0 report shard?
expect_text reports/joined/latest/summary.md "Unfinished: only 19 of the 20 planned rows"

sed -i 's/^fingerprint,.*/fingerprint,0x1/' shard5/environment.csv
without_gnuplot 0 report shard? --out apart
expect_text apart/summary.md "The shard in shard5 is shown apart from that in shard1: the experiment"
expect_text apart/summary.md "Missing shard 5 of 5"

cp -r whole elsewhere
sed -i 's/Pretend 0/Other/' elsewhere/*.csv
without_gnuplot 0 report whole elsewhere --out both
expect_text both/summary.md '| cost=30 \[Pretend 0\] | cost=10 \[Other\] |'
expect_equal "$(cells both/results.csv run row=1)" $'Pretend 0\nOther'

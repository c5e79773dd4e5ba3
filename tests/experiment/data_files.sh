#!/usr/bin/env bash
# A user's own data go in, and what a run saves comes back: its arrays, and its experiment.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

mkdir 'my study'
printf '\xef\xbb\xbfReadings\r\na,b\r\n2,1\r\n\r\n3,-4\r\n0.5,1.5e1\r\n' >'my study/data.csv'
cat >'my study/own.ini' <<'INI'
[defaults]
backends   = cpu_openmp
samples    = 5
input_file = data.csv
[sum]
primitive = reduce
column    = all
[first]
primitive = reduce
column    = all
size      = 3
[affine]
primitive = fold
op        = affine
[saxpy]
primitive   = saxpy
alpha       = 2
save        = output
save_format = txt
INI
expect_exit 0 'my study/own.ini' --out own
expect_equal "$(cells own/results.csv result | xargs)" '17.5 6 14.5 16'
expect_equal "$(xargs <"own/$(cells own/results.csv output_file experiment=saxpy)")" '5 2 16'
expect_text stderr.txt 'data.csv: 3 pairs from columns "a" and "b", lines 3 to 6'
expect_text own/environment.csv 'data.csv: 6 values from all columns of numbers, lines 3 to 6'

expect_exit 0 'my study/own.ini' --only first --set size=4 --out changed
expect_exit 0 changed/experiment.ini --out repeated
expect_equal "$(cells repeated/results.csv result)" 2

# `column` and `skip` choose the values, and are kept with the run.
printf '7 rows\n\nday;"flow, m/s";depth\n20230501;0,5;3\n20230502;7,25;4\n' >river.csv
printf '[river]\nbackends = cpu_openmp\nsamples = 1\nprimitive = reduce\ninput_file = river.csv\n' >river.ini
expect_exit 2 river.ini --set skip=2
expect_text stderr.txt '1 "day", 2 "flow, m/s", 3 "depth"'
expect_exit 2 river.ini --set 'column=1, 2, 3'
expect_text stderr.txt 'two for pairs'
expect_exit 0 river.ini --set skip=2 --set column=depth --set size=1 --dry-run
expect_text stdout.txt 'river.csv: the first 1 of 2 values from column "depth", line 4'
expect_exit 0 river.ini --set skip=2 --set 'column="flow, m/s"' --out river
expect_exit 0 river/experiment.ini --out river_again
expect_equal "$(cells river_again/results.csv result)" 7.75
expect_exit 2 river.ini --set skip=2 --set column=depth --out river --resume
expect_text stderr.txt changed

cat >made.ini <<'INI'
[made]
backends  = cpu_openmp
samples   = 5
primitive = scan
op        = affine
type      = f64
size      = 5000
INI
for format in npy txt; do
  expect_exit 0 made.ini --set save=input --set save_format=$format --out "saved_$format"
  saved=("saved_$format"/data/*."$format")
  expect_exit 0 made.ini --set "input_file=${saved[0]}" --set size=all --out "read_$format"
  for column in n result; do
    expect_equal "$(cells "read_$format/results.csv" $column)" \
      "$(cells "saved_$format/results.csv" $column)"
  done
done

#!/usr/bin/env bash
# Every kind of task reaches Python whole, and an answer counts whether it is written or returned.
source "$SOURCE_DIR/tests/python/common.sh"

cp "$here/every_task.py" .
cat >all.ini <<'END'
[defaults]
backends  = ./every_task.py:*
primitive = scan, fold
init      = 3
samples   = 2
max_time  = 1ms
warm_up   = 1ms

[flat]
op       = sum, min
type     = i8, u64
scan     = exclusive, inclusive
in_place = no, yes
size     = 0, 37

[lines]
op        = affine
type      = i32
pairs     = interleaved, split
direction = forward, reverse
shape     = 3x5x4
axis      = 0, 1, 2

[ragged]
type           = u8
out_type       = i32
size           = 50
segment_length = integers(0, 4)

[timings]
type   = i64
size   = 20
timing = kernel, call, batch, transfer
cache  = warm
END
expect_exit 0 all.ini --out all
expect_all_ok all every_task
(($(cells all/results.csv status | wc -l) > 100)) || fail "rows are missing"

# A backend need import nothing.
cat >mine.py <<'END'
features = ["rows", "columns"]
def supports(task):
    return task.op == "sum" and task.inclusive and task.init == 0 and task.type == "i32"
def scan(x, out, task):
    return x.cumsum(task.axis, dtype=x.dtype)
END
expect_exit 0 check mine.py --quick
expect_text stdout.txt "mine:default  passed"

#!/usr/bin/env bash
# A plugin built against the first release's header runs, and is never offered a task that the
# header could not describe. first_release/harness/backend.h is that header: never edit it.
source "$SOURCE_DIR/tests/ship/common.sh"

cat >old.c <<'END'
#include <harness/backend.h>

static harness_status supports(harness_context *context, const harness_task *task)
{
    printf("offered type %d op %d n %d\n", (int)task->type, (int)task->op, (int)task->n);
    return task->type == HARNESS_U32 && task->op == HARNESS_SUM
               ? HARNESS_OK
               : harness_fail(context, HARNESS_UNSUPPORTED, "sums of u32 only");
}

static harness_status fold(harness_context *context, const harness_task *task)
{
    (void)context;
    uint32_t sum = task->init.u32;
    for (uint64_t i = 0; i < task->n; i++)
        sum += ((const uint32_t *)task->in)[i];
    *(uint32_t *)task->out = sum;
    return HARNESS_OK;
}

const harness_backend *harness_backend_v1(void)
{
    /* What follows the table in memory must not be taken for its `features`. */
    static const struct {
        harness_backend table;
        uint32_t next;
    } memory = {{.size = sizeof memory.table, .name = "old", .fold = fold, .supports = supports},
                UINT32_MAX};
    return &memory.table;
}
END
"$1" -shared -fPIC -I "$SOURCE_DIR/tests/ship/first_release" old.c -o old.so

cat >old.ini <<'END'
[defaults]
backends = ./old.so
primitive = fold
type = u32
size = 600
samples = 5

[flat]
size = 1000

[u8]
type = u8

[rows]
shape = 20x30

[columns]
shape = 20x30
axis = 0

[ragged]
segment_length = integers(0, 9)

[reverse]
direction = reverse

[split]
op = affine
pairs = split

[widen]
type = i32
out_type = i64

[half_affine]
op = affine
type = bf16
END
expect_exit 0 old.ini --out run
expect_equal "$(cells run/results.csv status experiment=flat)" ok
for feature in $(cells run/results.csv experiment | grep -v flat); do
  expect_equal "$(cells run/results.csv status "experiment=$feature")" unsupported
  expect_equal "$(cells run/results.csv detail "experiment=$feature")" \
    "this backend's features lack $feature"
done
expect_equal "$(grep -o 'offered.*' run/backends.log | sort -u)" "offered type 7 op 0 n 1000"

expect_exit 0 check ./old.so --quick
expect_text stderr.txt "offered type 8"
expect_equal "$(grep -cE 'offered type (9|[0-9][0-9]|[23] op 3) ' stderr.txt)" 0
expect_exit 0 list ./old.so
expect_equal "$(grep -c features stdout.txt)" 0

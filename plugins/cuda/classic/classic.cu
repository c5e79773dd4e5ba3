/* The classic variants' tables and plans, and their place behind the tuned backend's slots. */
#include "classic.cuh"
#include "plan.cuh"

#include <algorithm>
#include <iterator>
#include <vector>

namespace classic
{
namespace
{

struct Row {
    harness_variant variant;
    harness_primitive primitive;
    harness_primitive_fn *run;
    uint64_t (*blocks)(const Plan &plan, uint64_t n);
};

constexpr Row rung(const char *name, const char *help)
{
    return {{name, help}, HARNESS_REDUCE, ladder_reduce, ladder_blocks};
}

/* In the order of Variant. */
const Row rows[] = {
    rung("kernel0", "classic reduce: interleaved pairs, divergent warps"),
    rung("kernel1", "classic reduce: interleaved pairs, strided slots"),
    rung("kernel2", "classic reduce: sequential addressing"),
    rung("kernel3", "classic reduce: first add on load"),
    rung("kernel4", "classic reduce: last warp unrolled"),
    rung("kernel5", "classic reduce: fully unrolled"),
    rung("kernel6", "classic reduce: many elements per thread"),
    {{"two_pass", "classic reduce: one kernel for partial results, one to finish"},
     HARNESS_REDUCE,
     two_pass_reduce,
     two_pass_blocks},
    {{"three_kernel", "classic scan: scan the tiles, scan their totals, add those back"},
     HARNESS_SCAN,
     three_kernel_scan,
     three_kernel_blocks},
};

enum Param { THREADS, MAX_BLOCKS, CPU_FINAL, CPU_THRESHOLD };

const harness_param params[] = {
    {"threads", "threads per block, a power of two", 256, warp_threads, most_threads, nullptr,
     "kernel* two_pass three_kernel"},
    {"max_blocks", "the most blocks in a launch; auto fills the card", HARNESS_AUTO, 1, INT32_MAX,
     nullptr, "kernel6 two_pass"},
    {"cpu_final", "finish the first launch's partial results on the host", 0, 0, 0, "no yes",
     "kernel*"},
    {"cpu_threshold", "hand over to the host at this many partial results", 1, 1, INT32_MAX,
     nullptr, "kernel*"},
};

harness_backend tuned;
size_t first_variant, first_param;

/* Null for a variant of the tuned backend. */
const Row *row_of(const harness_task *task)
{
    return task->variant < first_variant ? nullptr : &rows[task->variant - first_variant];
}

harness_status supports(harness_context *context, const harness_task *task)
{
    const Row *row = row_of(task);
    if (!row)
        return tuned.supports ? tuned.supports(context, task) : HARNESS_OK;
    if (task->primitive != row->primitive)
        return harness_fail(context, HARNESS_UNSUPPORTED, "%s only does %s", row->variant.name,
                            row->primitive == HARNESS_SCAN ? "scan" : "reduce");
    if (harness_task_features(task) & ~HARNESS_FEATURE_U8)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "the classic kernels take one flat array, forwards, in one type");
    const auto is_built = [](auto, auto) { return HARNESS_OK; };
    if (dispatch(context, task, ClassicTypes{}, CommutativeOps{}, is_built) != HARNESS_OK)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "the classic kernels do sum, min and max over i32, f32 and f64");
    const int64_t threads = task->params[first_param + THREADS];
    if (threads & (threads - 1))
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "threads must be a power of two, not %lld", (long long)threads);
    return HARNESS_OK;
}

/* As many blocks as the card holds at once. */
uint64_t resident_blocks(const cudaDeviceProp &card, unsigned threads)
{
    return card.multiProcessorCount * std::min<int>(card.maxThreadsPerMultiProcessor / threads,
                                                    card.maxBlocksPerMultiProcessor);
}

/* How many partial results the host will be handed, or 1 if the GPU does it all. */
uint64_t count_for_host(const Plan &plan, uint64_t n)
{
    do
        n = ladder_blocks(plan, n);
    while (n > plan.host_count);
    return n;
}

harness_status prepare(harness_context *context, harness_task *task)
{
    const Row *row = row_of(task);
    if (!row)
        return tuned.prepare ? tuned.prepare(context, task) : HARNESS_OK;

    static Plan plan;
    int64_t *values = task->params + first_param;
    plan = {};
    plan.variant = static_cast<Variant>(row - rows);
    plan.threads = values[THREADS];
    if (values[MAX_BLOCKS] == HARNESS_AUTO)
        values[MAX_BLOCKS] = resident_blocks(properties(context), plan.threads);
    plan.max_blocks = values[MAX_BLOCKS];
    task->plan = &plan;

    if (row->run == ladder_reduce) {
        static std::vector<double> host_partials;
        plan.host_count = values[CPU_FINAL] ? UINT64_MAX : values[CPU_THRESHOLD];
        host_partials.resize(count_for_host(plan, task->n));
        plan.host_partials = host_partials.data();
        task->synchronises = host_partials.size() > 1;
    }
    /* Each level is at most half of the one before, so all of them fit in twice the first. */
    return scratch(context, 2 * row->blocks(plan, task->n) * element_bytes(task->type),
                   &plan.partials);
}

void finish(harness_context *context, harness_task *task)
{
    if (!row_of(task) && tuned.finish)
        tuned.finish(context, task);
}

template <harness_primitive_fn *harness_backend::*Slot>
harness_status run(harness_context *context, const harness_task *task)
{
    const Row *row = row_of(task);
    return (row ? row->run : tuned.*Slot)(context, task);
}

harness_status run_to_host(harness_context *context, const harness_task *task,
                           harness_primitive_fn *primitive, void *result)
{
    return (row_of(task) ? poll_result : tuned.run_to_host)(context, task, primitive, result);
}

/* The entries of a list that ends with a null name. */
template <class Entry>
std::vector<Entry> entries_of(const Entry *list)
{
    std::vector<Entry> entries;
    while (list->name)
        entries.push_back(*list++);
    return entries;
}

} // namespace

harness_backend add_variants(const harness_backend &backend)
{
    static std::vector<harness_variant> all_variants = entries_of(backend.variants);
    static std::vector<harness_param> all_params = entries_of(backend.params);
    tuned = backend;
    first_variant = all_variants.size();
    first_param = all_params.size();
    for (const Row &row : rows)
        all_variants.push_back(row.variant);
    all_variants.push_back({});
    all_params.insert(all_params.end(), std::begin(params), std::end(params));
    all_params.push_back({});

    harness_backend table = backend;
    table.variants = all_variants.data();
    table.params = all_params.data();
    table.supports = supports;
    table.prepare = prepare;
    table.finish = finish;
    if (backend.run_to_host)
        table.run_to_host = run_to_host;
    table.reduce = run<&harness_backend::reduce>;
    table.scan = run<&harness_backend::scan>;
    return table;
}

} // namespace classic

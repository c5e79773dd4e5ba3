/* Everything that a CUDA backend needs apart from its kernels. CUDA C++17.
 *
 *     static harness_status saxpy(harness_context *context, const harness_task *task)
 *     {
 *         my_kernel<<<blocks, threads, 0, harness_cuda::stream(context)>>>(...);
 *         return harness_cuda::launched(context);
 *     }
 *
 *     const harness_backend *harness_backend_v1(void)
 *     {
 *         static harness_backend table = harness_cuda::backend("mine", "My kernels");
 *         table.saxpy = saxpy;
 *         return &table;
 *     }
 */
#ifndef HARNESS_CUDA_CUH
#define HARNESS_CUDA_CUH

#include <cuda_runtime.h>
#include <harness/backend.h>

namespace harness_cuda
{

/* A table with the device's slots filled in: open and close, facts, memory, sync, the timer, evict,
 * copy, read, throttled, renew and runs_older_code. `params` lists device_param alone. Add the
 * primitives, and whichever of supports, prepare, finish, variants, params and run_to_host you
 * need. `open` takes `state`. */
harness_backend backend(const char *name, const char *help);

/* The row to keep in a `params` table of your own. */
inline constexpr harness_param device_param = {
    "device", "which GPU, numbered as CUDA numbers them", 0, 0, 0, nullptr, nullptr};

/* All work goes on this stream, or the timer misses it. Each round has a new one, so ask for it in
 * `prepare` or in each call, and keep it no longer than the task. */
cudaStream_t stream(const harness_context *context);

const cudaDeviceProp &properties(const harness_context *context);

/* Turns CUDA's answer into the harness's, with a message that starts with `what`. */
harness_status check(harness_context *context, cudaError_t error, const char *what);

/* check() for the kernel launches since the last check. */
harness_status launched(harness_context *context);

/* For `prepare`: at least `bytes` of device memory, aligned to 256 and never to be freed. There is
 * one such area. It holds whatever earlier tasks left there, and stays valid until the next call.
 */
harness_status scratch(harness_context *context, uint64_t bytes, void **address);

/* The size of one element of `type`. */
size_t element_bytes(harness_type type);

/* The quickest `run_to_host`, which the bundled backends use: `out` points to mapped host memory,
 * and the host watches it change. Use it only if a reduce or fold stores its result exactly once.
 * One that clears `out` and then adds to it would be read half done. */
harness_status poll_result(harness_context *context, const harness_task *task,
                           harness_primitive_fn *run, void *result);

/* Stores a result that was finished on the host, one element at `value`, in the task's `out`. */
harness_status store_result(harness_context *context, const harness_task *task, const void *value);

} // namespace harness_cuda

#endif

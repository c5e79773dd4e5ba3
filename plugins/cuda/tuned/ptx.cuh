/* Inline PTX for instructions that CUDA C++ lacks, each with a fallback for older cards. */
#ifndef CUDA_TUNED_PTX_CUH
#define CUDA_TUNED_PTX_CUH

#include <harness/cuda_dispatch.cuh>

namespace tuned
{

constexpr unsigned warp_lanes = 32;
constexpr unsigned vector_bytes = 16; /* the most that one thread moves in one instruction */
constexpr unsigned line_bytes = 128;  /* a line of the caches */
constexpr unsigned sector_bytes = 32; /* the least that they move; writing less is slow */

/* The most threads that one SM holds, on the card that the code is compiled for. */
#if __CUDA_ARCH__ == 750
constexpr unsigned sm_threads = 1024;
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ / 100 == 10
constexpr unsigned sm_threads = 2048;
#else
constexpr unsigned sm_threads = 1536;
#endif

namespace ptx
{

template <harness_op Op>
__device__ float extreme_or_nan(float left, float right)
{
#if __CUDA_ARCH__ >= 800
    float extreme;
    if constexpr (Op == HARNESS_MIN)
        asm("min.NaN.f32 %0, %1, %2;" : "=f"(extreme) : "f"(left), "f"(right));
    else
        asm("max.NaN.f32 %0, %1, %2;" : "=f"(extreme) : "f"(left), "f"(right));
    return extreme;
#else
    return harness_cuda::combine<Op>(left, right);
#endif
}

/* Byte number `byte` of the word, read as an int8_t or a uint8_t. */
template <class Byte>
__device__ int extract_byte(unsigned word, unsigned byte)
{
    const unsigned selector = std::is_signed_v<Byte> ? 0x8880 + 0x1111 * byte : 0x4440 + byte;
    int extended;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(extended) : "r"(word), "r"(selector));
    return extended;
}

/* A word with bits `from` up to `to` set. Both shifts may be of 32 or more. */
inline __device__ unsigned bits_between(unsigned from, unsigned to)
{
    return __funnelshift_lc(0, ~0u, from) & ~__funnelshift_lc(0, ~0u, to);
}

/* On Hopper a kernel may start before the one ahead of it in the stream has ended. Each calls this
 * before it touches memory, which also lets the next one start early. */
inline __device__ void await_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/* Words that other blocks read or write while this one runs. Each moves in one piece. */
template <unsigned Count>
__device__ void load_relaxed(uint64_t (&to)[Count], const uint64_t *from)
{
    if constexpr (Count % 2)
        for (unsigned i = 0; i < Count; i++)
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                         : "=l"(to[i])
                         : "l"(from + i)
                         : "memory");
    else
        for (unsigned i = 0; i < Count; i += 2)
            asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(to[i]), "=l"(to[i + 1])
                         : "l"(from + i)
                         : "memory");
}

template <unsigned Count>
__device__ void store_relaxed(uint64_t *to, const uint64_t (&from)[Count])
{
    if constexpr (Count % 2)
        for (unsigned i = 0; i < Count; i++)
            asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to + i), "l"(from[i])
                         : "memory");
    else
        for (unsigned i = 0; i < Count; i += 2)
            asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to + i), "l"(from[i]),
                         "l"(from[i + 1])
                         : "memory");
}

inline __device__ void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

inline __device__ unsigned shared_address(const void *shared)
{
    return __cvta_generic_to_shared(shared);
}

/* The lines that an access brings to the cache under this policy are the first to leave it. */
inline __device__ uint64_t evict_first()
{
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    return policy;
}

/* Copies one T from global to shared memory. It has arrived after await_copies(). */
template <bool EvictsFirst = false, class T>
__device__ void copy_async(T *shared, const T *global)
{
#if __CUDA_ARCH__ >= 800
    const unsigned to = shared_address(shared);
    if constexpr (sizeof(T) == vector_bytes && EvictsFirst)
        asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(to),
                     "l"(global), "l"(evict_first())
                     : "memory");
    else if constexpr (sizeof(T) == vector_bytes)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
    else if constexpr (sizeof(T) >= 4)
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global),
                     "n"(sizeof(T))
                     : "memory");
    else
#endif
        *shared = *global;
}

inline __device__ void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/* Hopper's copy engine takes whole ranges, aligned to vectors. Call what follows only if it is
 * there. */
#if __CUDA_ARCH__ >= 900
constexpr bool has_copy_engine = true;
#else
constexpr bool has_copy_engine = false;
#endif

inline __device__ void prefetch_range(const void *global, unsigned bytes)
{
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(global), "r"(bytes));
}

/* The same, for the whole vectors within a range of any alignment. */
inline __device__ void prefetch_within(const void *global, unsigned bytes)
{
    const unsigned skipped = (0 - reinterpret_cast<uintptr_t>(global)) % vector_bytes;
    prefetch_range(static_cast<const char *>(global) + skipped,
                   (bytes - skipped) / vector_bytes * vector_bytes);
}

/* Lets the engine see what this thread has written to shared memory. */
inline __device__ void show_shared_to_engine()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/* Returns once `shared` has been read. With `evicts_first`, the lines written are the first to
 * leave the cache. */
inline __device__ void store_range(void *global, const void *shared, unsigned bytes,
                                   bool evicts_first)
{
    const unsigned from = shared_address(shared);
    if (evicts_first)
        asm volatile(
            "cp.async.bulk.global.shared::cta.bulk_group.L2::cache_hint [%0], [%1], %2, %3;" ::"l"(
                global),
            "r"(from), "r"(bytes), "l"(evict_first())
            : "memory");
    else
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(global),
                     "r"(from), "r"(bytes)
                     : "memory");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

} // namespace ptx
} // namespace tuned

#endif

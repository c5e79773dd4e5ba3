// OpenCL has buffers where the harness has addresses. Each device buffer therefore reserves a range
// of addresses that nothing is mapped at, from which an address's buffer and offset can be found.
#include "device.hpp"

#include <algorithm>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>
#include <boost/compute/system.hpp>
#include <boost/version.hpp>
#include <map>
#include <sys/mman.h>

namespace opencl
{
namespace
{

struct State {
    compute::command_queue queue;
    std::map<const char *, compute::buffer> buffers; // by first address, pinned ones too
    compute::buffer filler;                          // what `evict` fills the cache with
    compute::kernel read_filler;
};

State &state(const harness_context *context)
{
    return *static_cast<State *>(context->state);
}

bool is_gpu(const compute::device &device)
{
    return (device.type() & compute::device::gpu) != 0;
}

BufferOffset locate(const harness_context *context, const void *address)
{
    const char *byte = static_cast<const char *>(address);
    const auto &[start, buffer] = *std::prev(state(context).buffers.upper_bound(byte));
    return {buffer, static_cast<size_t>(byte - start)};
}

harness_status open(harness_context *context)
{
    std::vector<compute::device> devices;
    if (harness_status status = guarded(context, [&] { devices = compute::system::devices(); }))
        return status;
    if (devices.empty())
        return harness_fail(context, HARNESS_UNAVAILABLE, "no OpenCL device was found");
    std::stable_partition(devices.begin(), devices.end(), is_gpu);
    context->device.count = devices.size();
    if (static_cast<size_t>(context->device_index) >= devices.size())
        return harness_fail(context, HARNESS_UNAVAILABLE,
                            "there is no OpenCL device %d: this machine has %zu, numbered from 0",
                            context->device_index, devices.size());
    return guarded(context, [&] {
        const compute::device &device = devices[context->device_index];
        snprintf(context->device.name, sizeof context->device.name, "%s", device.name().c_str());
        context->device.shares_host_memory =
            device.get_info<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
        context->device.cache_bytes = device.get_info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
        context->state = new State{{compute::context(device), device}, {}, {}, {}};
    });
}

void close(harness_context *context)
{
    delete &state(context);
}

void facts(harness_context *context, harness_fact_fn *emit, void *sink)
{
    guarded(context, [&] {
        const compute::device device = queue_of(context).get_device();
        const std::string boost = std::to_string(BOOST_VERSION / 100000) + "." +
                                  std::to_string(BOOST_VERSION / 100 % 1000) + "." +
                                  std::to_string(BOOST_VERSION % 100);
        emit(sink, "library.boost_compute", boost.c_str());
        emit(sink, "driver", device.driver_version().c_str());
        emit(sink, "runtime", device.platform().version().c_str());
        emit(sink, "compute_units", std::to_string(device.compute_units()).c_str());
        emit(sink, "memory_bytes", std::to_string(device.global_memory_size()).c_str());
    });
}

harness_status allocate(harness_context *context, harness_memory kind, uint64_t bytes,
                        void **address)
{
    return guarded(context, [&] {
        State &self = state(context);
        const bool pinned = kind == HARNESS_PINNED_MEMORY;
        const compute::buffer buffer(self.queue.get_context(), bytes,
                                     CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0));
        if (pinned) {
            *address =
                self.queue.enqueue_map_buffer(buffer, CL_MAP_READ | CL_MAP_WRITE, 0, buffer.size());
        } else {
            // Drivers find the memory only at its first use, which is too late to report.
            const char zero = 0;
            self.queue.enqueue_write_buffer(buffer, 0, 1, &zero);
            *address = mmap(nullptr, buffer.size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (*address == MAP_FAILED)
                throw std::bad_alloc();
        }
        self.buffers[static_cast<const char *>(*address)] = buffer;
    });
}

void release(harness_context *context, harness_memory kind, void *address)
{
    State &self = state(context);
    const auto entry = self.buffers.extract(static_cast<const char *>(address));
    guarded(context, [&] {
        if (kind == HARNESS_PINNED_MEMORY)
            self.queue.enqueue_unmap_buffer(entry.mapped(), address).wait();
        else
            munmap(address, entry.mapped().size());
    });
}

harness_status upload(harness_context *context, void *device, const void *host, uint64_t bytes)
{
    return guarded(context, [&] {
        const BufferOffset to = locate(context, device);
        if (bytes > 0)
            queue_of(context).enqueue_write_buffer(to.buffer, to.offset_bytes, bytes, host);
        queue_of(context).finish();
    });
}

harness_status download(harness_context *context, void *host, const void *device, uint64_t bytes)
{
    return guarded(context, [&] {
        const BufferOffset from = locate(context, device);
        if (bytes > 0)
            queue_of(context).enqueue_read_buffer(from.buffer, from.offset_bytes, bytes, host);
    });
}

harness_status sync(harness_context *context)
{
    return guarded(context, [&] { queue_of(context).finish(); });
}

void write_filler(State &self)
{
    const cl_uint pattern = 0x5a5a5a5a;
    self.queue.enqueue_fill_buffer(self.filler, &pattern, sizeof pattern, 0, self.filler.size());
}

void make_filler(harness_context *context)
{
    // The comparison is never true, but the compiler cannot know that, so it keeps the loads.
    static const char source[] = "kernel void read_filler(global uint4 *filler) {"
                                 "    if (any(filler[get_global_id(0)] == 0)) filler[0] = 0;"
                                 "}";
    State &self = state(context);
    const compute::device device = self.queue.get_device();
    // Several times the cache, since lines are not replaced strictly by age. A GPU's driver may
    // report only its first-level cache, so a GPU gets at least 512 MiB.
    constexpr uint64_t mib = 1 << 20;
    const uint64_t wanted =
        std::max(4 * context->device.cache_bytes, (is_gpu(device) ? 512 : 64) * mib);
    const uint64_t bytes = std::min<uint64_t>(wanted, device.max_memory_alloc_size()) / mib * mib;
    self.read_filler = compute::program::build_with_source(source, self.queue.get_context())
                           .create_kernel("read_filler");
    self.filler = compute::buffer(self.queue.get_context(), bytes);
    self.read_filler.set_arg(0, self.filler);
    write_filler(self);
}

harness_status evict(harness_context *context, const harness_task *, harness_cache cache)
{
    return guarded(context, [&] {
        State &self = state(context);
        if (!self.filler.get())
            make_filler(context);
        self.queue.enqueue_1d_range_kernel(self.read_filler, 0,
                                           self.filler.size() / sizeof(cl_uint4), 0);
        if (cache == HARNESS_DIRTY)
            write_filler(self);
    });
}

} // namespace

compute::command_queue &queue_of(const harness_context *context)
{
    return state(context).queue;
}

BufferOffset device_window(const harness_context *context, const void *address, size_t bytes)
{
    BufferOffset whole = locate(context, address);
    if (bytes == 0)
        return {whole.buffer, 0};
    const size_t alignment_bytes =
        queue_of(context).get_device().get_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    const size_t lead = whole.offset_bytes % alignment_bytes;
    return {
        whole.buffer.create_subbuffer(CL_MEM_READ_WRITE, whole.offset_bytes - lead, lead + bytes),
        lead};
}

void device_install(harness_backend *table)
{
    table->open = open;
    table->close = close;
    table->facts = facts;
    table->allocate = allocate;
    table->release = release;
    table->upload = upload;
    table->download = download;
    table->sync = sync;
    table->evict = evict;
}

} // namespace opencl

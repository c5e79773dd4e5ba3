// The harness's memory and cache slots, implemented on an OpenCL device.
#ifndef BOOST_COMPUTE_PLUGIN_DEVICE_HPP
#define BOOST_COMPUTE_PLUGIN_DEVICE_HPP

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/exception/opencl_error.hpp>
#include <harness/backend.h>

namespace opencl
{

namespace compute = boost::compute;

// Fills in open, close, facts, the memory slots, sync and evict.
void device_install(harness_backend *table);

compute::command_queue &queue_of(const harness_context *context);

// The OpenCL form of one of the harness's device addresses.
struct BufferOffset {
    compute::buffer buffer;
    size_t offset_bytes;
};

// The `bytes` at `address`, in a sub-buffer that starts as close to them as the device allows.
// Boost.Compute writes an iterator's offset into its kernels' source, so every new offset in one
// large buffer would mean compiling again.
BufferOffset device_window(const harness_context *context, const void *address, size_t bytes);

// Runs `body`, and turns whatever it throws into a status.
template <class Body>
harness_status guarded(harness_context *context, Body body)
{
    try {
        body();
        return HARNESS_OK;
    } catch (const compute::opencl_error &error) {
        const cl_int code = error.error_code();
        const bool too_large = code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                               code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE;
        return harness_fail(context, too_large ? HARNESS_NO_MEMORY : HARNESS_ERROR, "OpenCL: %s",
                            error.what());
    } catch (const std::bad_alloc &) {
        return harness_fail(context, HARNESS_NO_MEMORY, "out of host memory");
    } catch (const std::exception &error) {
        return harness_fail(context, HARNESS_ERROR, "Boost.Compute: %s", error.what());
    }
}

} // namespace opencl

#endif

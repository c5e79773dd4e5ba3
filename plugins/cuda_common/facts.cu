/* What a paper should state about the GPU, and whether its clock is being held down. */
#include "state.cuh"

#include <dlfcn.h>

namespace harness_cuda
{
namespace
{

/* NVML comes with the driver, and some toolkits lack its header, so it is called by name. */
struct Nvml {
    void *library = nullptr;
    void *device = nullptr; /* null if NVML cannot be used */

    template <class... Arguments>
    bool call(const char *name, Arguments... arguments) const
    {
        auto *function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
        return function && function(arguments...) == 0;
    }

    explicit Nvml(int index) : library(dlopen("libnvidia-ml.so.1", RTLD_NOW))
    {
        /* NVML numbers cards in its own way, and ignores CUDA_VISIBLE_DEVICES. */
        char bus_id[32];
        if (library && call("nvmlInit_v2") &&
            cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, index) == cudaSuccess)
            call("nvmlDeviceGetHandleByPciBusId_v2", bus_id, &device);
    }
};

const Nvml &nvml(const harness_context *context)
{
    static const Nvml opened(context->device_index);
    return opened;
}

struct Reporter {
    harness_fact_fn *emit;
    void *sink;

    __attribute__((format(printf, 3, 4))) void operator()(const char *key, const char *format,
                                                          ...) const
    {
        char value[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(value, sizeof value, format, arguments);
        va_end(arguments);
        emit(sink, key, value);
    }
};

__global__ void empty_kernel() {}

/* The compute capability that the code on this card was compiled for, as 90 for 9.0. CUB chooses
 * its tuning by this number, and finds it in the same way. */
int ptx_version()
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, empty_kernel);
    return attributes.ptxVersion;
}

void report_software(const harness_context *context, const Reporter &report)
{
    report("compiler", "nvcc %d.%d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
           __CUDACC_VER_BUILD__);
#ifdef HARNESS_CUDA_FLAGS
    report.emit(report.sink, "flags", HARNESS_CUDA_FLAGS);
#endif
    report("compiled_for", "%d.%d", ptx_version() / 10, ptx_version() % 10);
    int driver = 0;
    cudaDriverGetVersion(&driver);
    char release[80];
    const Nvml &library = nvml(context);
    if (library.device &&
        library.call("nvmlSystemGetDriverVersion", release, unsigned{sizeof release}))
        report("driver", "%s", release);
    else
        report("driver", "for CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    report("runtime", "CUDA %d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

void report_hardware(const harness_context *context, const Reporter &report)
{
    const cudaDeviceProp &card = properties(context);
    int sm_clock_khz = 0, memory_clock_khz = 0;
    cudaDeviceGetAttribute(&sm_clock_khz, cudaDevAttrClockRate, context->device_index);
    cudaDeviceGetAttribute(&memory_clock_khz, cudaDevAttrMemoryClockRate, context->device_index);
    report("compute_capability", "%d.%d", card.major, card.minor);
    report("multiprocessors", "%d", card.multiProcessorCount);
    report("sm_clock_mhz", "%d", sm_clock_khz / 1000);
    report("memory_clock_mhz", "%d", memory_clock_khz / 1000);
    report("memory_bytes", "%zu", card.totalGlobalMem);
    /* Data move on both edges of the clock. */
    report("rated_gb_per_s", "%.0f", 2e-6 * memory_clock_khz * card.memoryBusWidth / 8);
    report("ecc", "%s", card.ECCEnabled ? "on" : "off");
}

} // namespace

void facts_report(harness_context *context, harness_fact_fn *emit, void *sink)
{
    report_software(context, {emit, sink});
    report_hardware(context, {emit, sink});
}

int32_t facts_runs_older_code(harness_context *context)
{
    return ptx_version() < 10 * properties(context).major + properties(context).minor;
}

int32_t facts_throttled(harness_context *context)
{
    /* NVML's other reasons, such as an idle card or a clock that the user set, are no fault. */
    constexpr unsigned long long power_cap = 0x04, hardware_slowdown = 0x08, heat = 0x20,
                                 hardware_heat = 0x40, power_brake = 0x80;
    unsigned long long reasons = 0;
    const Nvml &library = nvml(context);
    /* Older drivers have only the second name, which newer ones deprecate. */
    return library.device &&
           (library.call("nvmlDeviceGetCurrentClocksEventReasons", library.device, &reasons) ||
            library.call("nvmlDeviceGetCurrentClocksThrottleReasons", library.device, &reasons)) &&
           (reasons & (power_cap | hardware_slowdown | heat | hardware_heat | power_brake)) != 0;
}

} // namespace harness_cuda

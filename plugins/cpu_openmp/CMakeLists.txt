find_package(OpenMP REQUIRED COMPONENTS C)
include(../cpu_common/CpuPlugin.cmake)

harness_add_plugin(cpu_openmp backend.c ceilings.c parallel.c plan.c thread_pool.c)
cpu_plugin_add_kernels(cpu_openmp kernels.c types/f32.c types/f64.c types/f16.c types/bf16.c
                       types/i8.c types/i32.c types/i64.c types/u32.c types/u64.c types/u8.c)

if(HARNESS_SANITIZE)
  # That check puts every inlined vector on the stack, and the kernels take minutes to compile.
  target_compile_options(cpu_openmp PRIVATE -fno-sanitize-address-use-after-scope)
endif()

add_subdirectory(reference)
target_link_libraries(cpu_openmp PRIVATE cpu_reference)

find_package(OpenMP REQUIRED COMPONENTS C)
include(../cpu_common/CpuPlugin.cmake)

harness_add_plugin(cpu_openmp backend.c ceilings.c chunks.c columns.c lines.c panels.c parallel.c
                   patterns.c plan.c segments.c strategy.c thread_pool.c tiles.c tuning.c)
set(kernel_types f32 f64 f16 bf16 i8 i32 i64 u8 u32 u64 i8_in_words u8_in_words
                 i8_to_i32 u8_to_i32 i32_to_i64 f16_to_f32 bf16_to_f32)
list(TRANSFORM kernel_types REPLACE ".+" "types/\\0.c")
cpu_plugin_add_kernels(cpu_openmp kernels.c ${kernel_types})

if(HARNESS_SANITIZE)
  # That check puts every inlined vector on the stack, and the kernels take minutes to compile.
  target_compile_options(cpu_openmp PRIVATE -fno-sanitize-address-use-after-scope)
endif()

add_subdirectory(reference)
target_link_libraries(cpu_openmp PRIVATE cpu_reference)

# What the CPU plugins share, so that ours and the rivals are compiled and dispatched alike.
include_guard(GLOBAL)

# cpu_plugin_add_kernels(PLUGIN SOURCES...) compiles the sources once per instruction set, with
# CPU_ISA defined as its name, and adds them and the code in this folder to the plugin. They take
# the plugin's include directories, definitions and options.
function(cpu_plugin_add_kernels plugin)
  # ISO C mode would otherwise forbid fused multiply-adds.
  set(shared_flags -ffp-contract=fast -falign-loops=64)
  set(avx2_flags -mavx2 -mfma -mf16c)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl
                   -mprefer-vector-width=512)
  set(isas baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND isas avx2 avx512)
    # GCC 12 may park a value in an MMX register and never clear it, which turns the caller's next
    # long double into NaN.
    list(APPEND shared_flags -mno-mmx)
  endif()

  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${OpenMP_C_FLAGS}
         ${shared_flags})
  string(REGEX REPLACE "[\"\\]" "\\\\\\0" flags "${flags}")
  set(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_sources(${plugin} PRIVATE "${folder}/host.c")
  target_include_directories(${plugin} PRIVATE "${folder}")
  target_link_libraries(${plugin} PRIVATE OpenMP::OpenMP_C)

  foreach(isa IN LISTS isas)
    set(objects ${plugin}_${isa})
    add_library(${objects} OBJECT ${ARGN})
    target_compile_definitions(${objects} PRIVATE CPU_ISA=${isa}
                               "$<TARGET_PROPERTY:${plugin},COMPILE_DEFINITIONS>")
    target_compile_options(${objects} PRIVATE ${shared_flags} ${${isa}_flags}
                           "$<TARGET_PROPERTY:${plugin},COMPILE_OPTIONS>")
    target_include_directories(${objects} PRIVATE
                               "$<TARGET_PROPERTY:${plugin},INCLUDE_DIRECTORIES>")
    target_sources(${plugin} PRIVATE "$<TARGET_OBJECTS:${objects}>")

    string(JOIN " " isa_flags ${flags} ${${isa}_flags})
    set_property(SOURCE "${folder}/host.c" APPEND PROPERTY COMPILE_DEFINITIONS
                 "CPU_FLAGS_${isa}=\"${isa_flags}\"")
  endforeach()
endfunction()

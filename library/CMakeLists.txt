# <harness/primitives.h>. Each library links the object files of a plugin, so it runs the very code
# that the harness times.

add_library(primitives_job OBJECT job.c)
target_link_libraries(primitives_job PUBLIC harness_backend)

# harness_add_library(NAME WHERE PLUGIN LEFT_OUT SOURCES...) builds and installs
# lib/libharness_NAME.so and its pkg-config file, with those objects of the plugin whose paths do not
# match LEFT_OUT.
function(harness_add_library name where plugin left_out)
  add_library(harness_${name} SHARED ${ARGN}
              "$<FILTER:$<TARGET_OBJECTS:${plugin}>,EXCLUDE,${left_out}>")
  target_include_directories(harness_${name} PRIVATE
                             "$<TARGET_PROPERTY:${plugin},SOURCE_DIR>"
                             "$<TARGET_PROPERTY:${plugin},INCLUDE_DIRECTORIES>")
  target_link_libraries(harness_${name} PUBLIC harness_backend PRIVATE primitives_job)
  add_dependencies(harness_${name} ${plugin})
  # Its threads would outlive its code if it could be unloaded.
  target_link_options(harness_${name} PRIVATE LINKER:-z,nodelete
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(harness_${name} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  install(TARGETS harness_${name} LIBRARY DESTINATION lib)

  string(REPLACE _ - package harness-${name})
  configure_file(harness-primitives.pc.in "${PROJECT_BINARY_DIR}/lib/pkgconfig/${package}.pc" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/${package}.pc" DESTINATION lib/pkgconfig)
endfunction()

find_package(OpenMP REQUIRED COMPONENTS C)
harness_add_library(primitives "on the host" cpu_openmp "/(backend|ceilings)\\.c\\.o$" host.c)
target_link_libraries(harness_primitives PRIVATE OpenMP::OpenMP_C)
foreach(isa baseline avx2 avx512)
  target_sources(harness_primitives PRIVATE
                 "$<$<TARGET_EXISTS:cpu_openmp_${isa}>:$<TARGET_OBJECTS:cpu_openmp_${isa}>>")
endforeach()

if(NOT HARNESS_CUDA_ABSENT)
  harness_add_library(primitives_cuda "on CUDA devices" cuda "/(classic/[^/]*|plugin\\.cu\\.o)$" cuda.cu)
endif()

# For `import harness`. The interpreter that loads it provides Python's functions.
add_library(known_calls MODULE python/array.c python/known_calls.c)
target_link_libraries(known_calls PRIVATE harness_backend)
set_target_properties(known_calls PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${HARNESS_PLUGIN_DIR}/python")
install(TARGETS known_calls LIBRARY DESTINATION ${HARNESS_PLUGIN_DIR}/python)

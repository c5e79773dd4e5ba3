foreach(percent 0 5 10 50)
  add_library(slowed${percent} MODULE slowed.c)
  target_compile_definitions(slowed${percent} PRIVATE SLOWED_PERCENT=${percent})
  target_link_libraries(slowed${percent} PRIVATE harness_backend ${CMAKE_DL_LIBS})
endforeach()

add_executable(stopping stopping.c)
target_link_libraries(stopping PRIVATE harness_stats m)
set_target_properties(stopping PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

if(TARGET harness_cuda)
  add_library(from_c MODULE python/from_c.cu)
  target_link_libraries(from_c PRIVATE harness_cuda)
endif()

foreach(suffix "" _cuda)
  if(TARGET harness_primitives${suffix})
    add_library(library_from_c${suffix} MODULE library/from_c.c)
    target_include_directories(library_from_c${suffix} PRIVATE "${PROJECT_SOURCE_DIR}/library")
    target_compile_definitions(library_from_c${suffix} PRIVATE $<$<BOOL:${suffix}>:ON_GPU>)
    target_link_libraries(library_from_c${suffix} PRIVATE harness_primitives${suffix} primitives_job
                          ${CMAKE_DL_LIBS})
  endif()
endforeach()

if(HARNESS_CUDA_ABSENT)
  harness_omit_plugin(cuda "${HARNESS_CUDA_ABSENT}")
  return()
endif()

# A kernel is compiled once for each operator, in files that build side by side.
set(kernel_sources)
foreach(kernel scan line_scan line_fold short_line_fold row_fold columns column_fold short_columns)
  foreach(op SUM MIN MAX AFFINE)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${kernel}_${op}.cu")
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
         "#include \"tuned/@kernel@.cuh\"\ntemplate tuned::Planner tuned::plan_@kernel@<HARNESS_@op@>;\n")
    list(APPEND kernel_sources "${source}")
  endforeach()
endforeach()

harness_add_plugin(cuda
  tuned/fold.cu ${kernel_sources} tuned/saxpy.cu tuned/plan.cu
  classic/classic.cu classic/ladder.cu classic/three_kernel.cu classic/two_pass.cu plugin.cu)
target_include_directories(cuda PRIVATE .)
target_link_libraries(cuda PRIVATE harness_cuda)

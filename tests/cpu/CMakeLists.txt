foreach(name cpu_openmp cpu_shapes)
  harness_add_unit_test(${name} harness_model ${CMAKE_DL_LIBS})
  target_compile_definitions(test_${name} PRIVATE "PLUGIN=\"$<TARGET_FILE:cpu_openmp>\"")
  add_dependencies(test_${name} cpu_openmp)
endforeach()
set_target_properties(test_cpu_shapes PROPERTIES ENABLE_EXPORTS ON) # for its sysconf

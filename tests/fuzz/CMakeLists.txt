# libFuzzer targets, which only tests/fuzz/run links: it turns on HARNESS_FUZZ and uses clang.
# Other builds compile them, so that they keep up with the code.

# harness_add_fuzzer(NAME LIBRARIES...) builds fuzz_NAME.c. Its seeds are in seeds/NAME.
function(harness_add_fuzzer name)
  if(HARNESS_FUZZ)
    add_executable(fuzz_${name} fuzz_${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT fuzz_${name}.c)
  endif()
  target_include_directories(fuzz_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(fuzz_${name} PRIVATE experiment_fixtures ${ARGN})
endfunction()

harness_add_fuzzer(experiment)
harness_add_fuzzer(npy)
harness_add_fuzzer(number)
harness_add_fuzzer(segments)
harness_add_fuzzer(text)
harness_add_fuzzer(saved harness_compare)

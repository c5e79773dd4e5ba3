find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(STATUS "Leaving out the tests: cmocka was not found (libcmocka-dev)")
  return()
endif()

# harness_add_unit_test(NAME LIBRARIES...) builds test_NAME.c, in the calling folder, with cmocka.
function(harness_add_unit_test name)
  add_executable(test_${name} test_${name}.c)
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests"
                             SYSTEM PRIVATE "${CMOCKA_INCLUDE_DIR}")
  target_link_libraries(test_${name} PRIVATE ${ARGN} "${CMOCKA_LIBRARY}")
  set_target_properties(test_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit.${name} COMMAND test_${name})
endfunction()

add_executable(csv_cells csv_cells.c)
target_link_libraries(csv_cells PRIVATE harness::csv)
set_target_properties(csv_cells PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# harness_add_script_test(NAME SCRIPT ARGUMENTS...) runs a bash script, in the calling folder, that
# starts with e2e.sh.
function(harness_add_script_test name script)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "HARNESS=$<TARGET_FILE:harness>;SOURCE_DIR=${PROJECT_SOURCE_DIR};BINARY_DIR=${PROJECT_BINARY_DIR}")
endfunction()

foreach(area check classics core cpu cuda experiment library python report rivals ship timing)
  add_subdirectory(${area})
endforeach()

set(HARNESS_COMMIT "" CACHE STRING "The commit to record in runs, for sources that have no .git")

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" flags)
if(HARNESS_SANITIZE)
  string(APPEND flags " -fsanitize=address,undefined")
endif()
string(REPLACE GNU GCC compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
set(stamp "${CMAKE_CURRENT_BINARY_DIR}/build.c")
add_custom_target(harness_stamp BYPRODUCTS "${stamp}" VERBATIM COMMENT "Noting the commit"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${stamp}"
          "-Dversion=${PROJECT_VERSION}" "-Dcommit=${HARNESS_COMMIT}" "-Dcompiler=${compiler}"
          "-Dflags=${flags}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Stamp.cmake")

harness_add_stage(results
  SOURCES environment.c folder.c output_folder.c records.c resume.c row.c saved.c "${stamp}"
  LINKS harness_model harness::csv)
add_dependencies(harness_results harness_stamp)

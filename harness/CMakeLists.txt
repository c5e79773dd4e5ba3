# One static library per folder, named harness_FOLDER. Each links only those that come before it.
function(harness_add_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 stage "" "" "SOURCES;LINKS")
  add_library(harness_${name} STATIC ${stage_SOURCES})
  target_include_directories(harness_${name} PUBLIC "${PROJECT_SOURCE_DIR}/harness")
  target_link_libraries(harness_${name} PUBLIC harness_backend ${stage_LINKS})
endfunction()

foreach(stage base model stats input experiment worker pool validate results report compare run check
        scaffold cli python)
  add_subdirectory(${stage})
endforeach()

add_executable(harness main.c)
target_link_libraries(harness PRIVATE harness_cli)

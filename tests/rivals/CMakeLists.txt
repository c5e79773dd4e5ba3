find_package(OpenMP REQUIRED COMPONENTS C)
add_library(thread_census MODULE thread_census.c)
target_link_libraries(thread_census PRIVATE harness_backend OpenMP::OpenMP_C)
harness_add_script_test(rivals.threads threads.sh $<TARGET_FILE:thread_census>)

add_library(older_code MODULE older_code.c)
target_link_libraries(older_code PRIVATE harness_backend)
harness_add_script_test(rivals.older_code older_code.sh $<TARGET_FILE:older_code>)

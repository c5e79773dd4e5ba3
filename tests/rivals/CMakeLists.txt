find_package(OpenMP REQUIRED COMPONENTS C)
add_library(thread_census MODULE thread_census.c)
target_link_libraries(thread_census PRIVATE harness_backend OpenMP::OpenMP_C)
harness_add_script_test(rivals.threads threads.sh $<TARGET_FILE:thread_census>)

add_library(older_code MODULE older_code.c)
target_link_libraries(older_code PRIVATE harness_backend)
harness_add_script_test(rivals.older_code older_code.sh $<TARGET_FILE:older_code>)

# Three threads leave uneven shares of the lines, on any number of CPUs.
harness_add_script_test(check.cpu_vendor.omp.threads_3 ../check/conforms.sh cpu_vendor:omp --quick
                        --set cpu_vendor.threads=3 --set cpu_vendor.isa=baseline)

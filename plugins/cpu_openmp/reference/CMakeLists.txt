find_package(OpenMP REQUIRED COMPONENTS C)
add_library(cpu_reference OBJECT reference.c pass.c integer.c real_double.c real_extended.c)
target_link_libraries(cpu_reference PUBLIC harness_model OpenMP::OpenMP_C)

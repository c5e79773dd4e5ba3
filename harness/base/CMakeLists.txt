find_package(Threads REQUIRED)
harness_add_stage(base SOURCES alloc.c error.c machine.c pages.c parallel.c paths.c text.c
                  LINKS Threads::Threads m)

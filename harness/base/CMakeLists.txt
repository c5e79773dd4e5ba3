find_package(Threads REQUIRED)
harness_add_stage(base
  SOURCES alloc.c buffer.c
          dictionary.c digest.c encoding.c error.c files.c machine.c pages.c parallel.c
          paths.c span.c text.c utf8.c
  LINKS Threads::Threads m)
target_include_directories(harness_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")

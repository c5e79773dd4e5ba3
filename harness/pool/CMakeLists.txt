harness_add_stage(pool SOURCES catalog.c client.c interrupt.c plugin_file.c python.c pool.c process.c shared.c
                  threads.c LINKS harness_worker)
target_compile_definitions(harness_pool PRIVATE HARNESS_PLUGIN_DIR="${HARNESS_PLUGIN_DIR}")

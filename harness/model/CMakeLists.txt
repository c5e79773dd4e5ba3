harness_add_stage(model SOURCES arrays.c backend_info.c element.c fields.c job.c lines.c status.c timing.c LINKS harness_base)

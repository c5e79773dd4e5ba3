harness_add_stage(validate SOURCES probe.c ramp.c solved_input.c timed.c validate.c LINKS harness_pool)

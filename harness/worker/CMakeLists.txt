harness_add_stage(worker
  SOURCES area.c calls.c ceilings.c clock_check.c describe.c evict.c fence.c guards.c memory.c
          plugin.c round.c sample.c serve.c stage.c
  LINKS harness_model harness_stats ${CMAKE_DL_LIBS})

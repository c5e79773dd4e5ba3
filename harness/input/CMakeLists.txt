harness_add_stage(input
  SOURCES distribution.c file.c generate.c grouping.c overflow.c input.c layout.c
          literal.c npy.c number.c read_binary.c read_text.c save.c
  LINKS harness_model)
# A fused multiply-add would give a seed other values on machines that have one.
target_compile_options(harness_input PRIVATE -ffp-contract=off)

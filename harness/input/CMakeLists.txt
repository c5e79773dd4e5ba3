harness_add_stage(input
  SOURCES cells.c distribution.c file.c generate.c grouping.c input.c literal.c npy.c number.c
          overflow.c read_binary.c read_text.c save.c segments.c segments_file.c table_columns.c table_header.c
  LINKS harness_model harness::csv)
# A fused multiply-add would give a seed other values on machines that have one.
target_compile_options(harness_input PRIVATE -ffp-contract=off)

# Read by cpack before it makes each package.
if(CPACK_HARNESS_ONLY_CARDS)
  message(WARNING "This package has CUDA code for ${CPACK_HARNESS_ONLY_CARDS} only. On other cards "
                  "its rows are flagged older_ptx. scripts/package builds for all common cards.")
endif()

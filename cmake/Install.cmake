# What is installed beside the plugins. No file names the prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)

# harness_share(FOLDER PATHS...) installs files or folders of the source tree into FOLDER, and links
# them into the build tree, which so serves a new backend's project as an installed one does.
function(harness_share folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    set(source "${PROJECT_SOURCE_DIR}/${path}")
    file(CREATE_LINK "${source}" "${PROJECT_BINARY_DIR}/${folder}/${name}" SYMBOLIC)
    if(IS_DIRECTORY "${source}")
      # Someone who ran an experiment in there has left results behind.
      install(DIRECTORY "${source}" DESTINATION ${folder} PATTERN reports EXCLUDE
              PATTERN __pycache__ EXCLUDE)
    else()
      install(FILES "${source}" DESTINATION ${folder})
    endif()
  endforeach()
endfunction()

install(TARGETS harness RUNTIME DESTINATION bin)
harness_share(include harness/include/harness)
harness_share(share/harness configs examples)
harness_share(share/harness/scaffold harness/scaffold/cuda harness/scaffold/python
              harness/scaffold/triton)
harness_share(share/harness/scaffold/c plugins/example/backend.c harness/scaffold/c/CMakeLists.txt
              harness/scaffold/c/experiment.ini)
# As source, to be compiled by the author's own nvcc for the author's own card.
harness_share(share/harness plugins/cuda_common)
harness_share(lib/cmake/harness cmake/harnessConfig.cmake cmake/Cuda.cmake)
harness_share(${HARNESS_PLUGIN_DIR}/python python/start_worker.py python/harness_worker)
file(GLOB python_rivals CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" plugins/python/*.py)
harness_share(${HARNESS_PLUGIN_DIR} ${python_rivals})
harness_share(share/man/man1 docs/harness.1)
if(NOT SKBUILD) # pip installs the package itself
  harness_share(lib/python python/harness)
endif()
if(SKBUILD) # pip's prefix is deep inside the package, so the venv's own share/ gets these too
  install(DIRECTORY configs DESTINATION "${SKBUILD_DATA_DIR}/share/harness" PATTERN reports EXCLUDE)
endif()
install(DIRECTORY docs DESTINATION share/doc/harness PATTERN harness.1 EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/harness OPTIONAL)

write_basic_package_version_file("${PROJECT_BINARY_DIR}/lib/cmake/harness/harnessConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/lib/cmake/harness/harnessConfigVersion.cmake"
        DESTINATION lib/cmake/harness)
configure_file(cmake/harness.pc.in lib/pkgconfig/harness.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/lib/pkgconfig/harness.pc" DESTINATION lib/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The harness authors")
set(CPACK_PACKAGE_DESCRIPTION "Times CPU and GPU kernels from an experiment file, checks every \
answer,\nand writes CSV, tables and plots.")
set(CPACK_PACKAGE_FILE_NAME "harness-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Neither is linked: one is a program, and the other is opened when its variant is first used.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, libopenblas0")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/Packaging.cmake")
if(TARGET harness_cuda AND NOT HARNESS_COMMON_CARDS)
  get_target_property(CPACK_HARNESS_ONLY_CARDS harness_cuda CUDA_ARCHITECTURES)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

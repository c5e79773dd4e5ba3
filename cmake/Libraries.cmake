# harness_find_library(NAME HEADER PACKAGE) defines the target harness::NAME, or stops with the
# Debian package to install. The static library comes first, so the program runs where it is copied.
function(harness_find_library name header package)
  string(TOUPPER ${name} upper)
  find_path(${upper}_INCLUDE_DIR ${header})
  find_library(${upper}_LIBRARY NAMES lib${name}.a ${name})
  if(NOT ${upper}_INCLUDE_DIR OR NOT ${upper}_LIBRARY)
    message(FATAL_ERROR "The ${name} library was not found. Install ${package}, or add its prefix "
                        "to CMAKE_PREFIX_PATH.")
  endif()
  add_library(harness::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(harness::${name} PROPERTIES IMPORTED_LOCATION "${${upper}_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${${upper}_INCLUDE_DIR}")
endfunction()

harness_find_library(inih ini.h libinih-dev)
harness_find_library(csv csv.h libcsv-dev)
find_path(XXHASH_INCLUDE_DIR xxhash.h) # used as a header alone
if(NOT XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR "xxhash.h was not found. Install libxxhash-dev, or add its prefix to "
                      "CMAKE_PREFIX_PATH.")
endif()

# spiral_add_kernel(NAME SPEC specification
#                   [RULES file...] [WISDOM file] [FLAGS flag...])
#
# Adds the static library NAME, with the function NAME and the header NAME.h.
# The specification may be a .spl or .mlir file. FLAGS are spiral-compile's.
function(spiral_add_kernel name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "SPEC;WISDOM" "RULES;FLAGS")
  if(NOT DEFINED ARG_SPEC OR DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "expected spiral_add_kernel(${name} SPEC \"specification\" "
      "[RULES file...] [WISDOM file] [FLAGS flag...])")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/spiral-kernels/${name}")
  file(MAKE_DIRECTORY "${folder}")
  string(TOLOWER "${ARG_SPEC}" lower)
  if(lower MATCHES "^[^#]*\\.(spl|mlir)$")
    get_filename_component(input "${ARG_SPEC}" ABSOLUTE)
  else()
    # In a file, line breaks and semicolons mean nothing to the build tool.
    set(input "${folder}/${name}.spl")
    file(CONFIGURE OUTPUT "${input}" CONTENT "@ARG_SPEC@\n" @ONLY)
  endif()

  set(files "${input}")
  foreach(keyword RULES WISDOM)
    string(TOLOWER ${keyword} flag)
    foreach(file IN LISTS ARG_${keyword})
      get_filename_component(file "${file}" ABSOLUTE)
      list(APPEND files "${file}")
      list(APPEND ARG_FLAGS "--${flag}=${file}")
    endforeach()
  endforeach()

  add_custom_command(OUTPUT "${folder}/${name}.o" "${folder}/${name}.h"
    COMMAND Spiral::spiral-compile "${input}" ${ARG_FLAGS} --name=${name} -o "${folder}/${name}.o"
    DEPENDS Spiral::spiral-compile ${files}
    COMMENT "Generating the kernel ${name}"
    VERBATIM)
  add_library(${name} STATIC "${folder}/${name}.o" "${folder}/${name}.h")
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  # Any language of this directory can make an archive.
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  if(CMAKE_C_COMPILER_LOADED)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  endif()
  if(ARG_FLAGS MATCHES "--threads")
    target_link_libraries(${name} INTERFACE Spiral::OpenMP)
  endif()
endfunction()

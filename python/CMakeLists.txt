find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)

# The build tree has the whole package, in python/spiral.
Python3_add_library(spiral-python MODULE WITH_SOABI native.c)
target_link_libraries(spiral-python PRIVATE spiral)
set_target_properties(spiral-python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spiral
  INSTALL_RPATH $ORIGIN/lib)
file(GLOB sources CONFIGURE_DEPENDS spiral/*.py spiral/*.pyi spiral/py.typed)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spiral)
foreach(source IN LISTS sources)
  configure_file(${source} spiral/ COPYONLY)
endforeach()

install(TARGETS spiral-python DESTINATION . COMPONENT Python EXCLUDE_FROM_ALL)

# The folders are fixed, as libspiral finds the compiler at ../bin.
get_property(exports GLOBAL PROPERTY SPIRAL_EXPORTS)
list(REMOVE_ITEM exports spiral spiral-compile)
install(TARGETS spiral spiral-compile EXPORT SpiralTargets
  RUNTIME DESTINATION bin COMPONENT Runtime
  LIBRARY DESTINATION lib COMPONENT Runtime NAMELINK_COMPONENT Unspecified)
install(TARGETS ${exports} EXPORT SpiralTargets
  RUNTIME DESTINATION bin
  ARCHIVE DESTINATION lib
  LIBRARY DESTINATION lib/spiral)

install(FILES include/CAPI/spiral.h DESTINATION include)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include/spiral
  FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.inc
  REGEX "/include/+(CAPI|CMakeFiles|FFTW|reference)$" EXCLUDE)

# These have the names of FFTW's files, and so are off the usual search paths.
get_property(fftw GLOBAL PROPERTY SPIRAL_FFTW_LIBRARIES)
install(TARGETS ${fftw} LIBRARY DESTINATION lib/spiral/fftw)
install(FILES include/FFTW/fftw3.h DESTINATION include/spiral/fftw)

install(DIRECTORY docs examples DESTINATION share/doc/spiral-mlir)
install(FILES README.md LICENSE DESTINATION share/doc/spiral-mlir)

include(CMakePackageConfigHelpers)
configure_file(cmake/SpiralConfig.cmake.in package/SpiralConfig.cmake @ONLY)
write_basic_package_version_file(package/SpiralConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(EXPORT SpiralTargets NAMESPACE Spiral:: DESTINATION lib/cmake/Spiral)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/Spiral)
install(FILES cmake/SpiralAddKernel.cmake DESTINATION lib/cmake/Spiral)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spiral-mlir)
set(CPACK_PACKAGE_CONTACT "The Spiral on MLIR project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Program generator for fast transforms")
set(CPACK_PACKAGE_DESCRIPTION
  "Turns a formula such as DFT(1024) into a SIMD kernel. Has the tools, the MLIR\nlibraries and plugin, and a C library that compiles at run time.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Kernels are linked by lld, to LLVM's OpenMP. The headers include upstream's.
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "lld-${llvm}, libomp-${llvm}-dev, libmlir-${llvm}-dev, llvm-${llvm}-dev, mlir-${llvm}-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc | c-compiler, libopenmpi-dev")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

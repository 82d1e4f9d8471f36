# By its path, so that users of our package need not find Clang's.
find_library(SPIRAL_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)

spiral_add_library(SpiralC
  Completion.cpp
  Editing.cpp
  Effects.cpp
  Importer.cpp
  Liveness.cpp
  Parser.cpp
  Syntax.cpp
  TypeImporter.cpp
  LINK ${SPIRAL_CLANG_LIBRARY})

find_library(SPIRAL_ISL_LIBRARY isl REQUIRED)

# libLLVM exports an isl of its own, which must come later on the link line.
spiral_add_library(SpiralLoops
  Band.cpp
  Conditions.cpp
  Counters.cpp
  Dependences.cpp
  Fusion.cpp
  Hoisting.cpp
  Indexing.cpp
  Loop.cpp
  Model.cpp
  Obstacles.cpp
  Overlap.cpp
  Pieces.cpp
  Polyhedra.cpp
  Pragmas.cpp
  Reordering.cpp
  Rewrite.cpp
  Unrolling.cpp
  LINK ${SPIRAL_ISL_LIBRARY} SpiralC)

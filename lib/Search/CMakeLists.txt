spiral_add_library(SpiralSearch
  Console.cpp
  DynamicProgramming.cpp
  Isolation.cpp
  Page.cpp
  Race.cpp
  Report.cpp
  Space.cpp
  Strategies.cpp
  Tuner.cpp
  Wisdom.cpp
  WisdomKeeper.cpp
  LINK SpiralSupport)

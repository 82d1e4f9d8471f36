find_package(GTest REQUIRED CONFIG)

spiral_add_executable(spiral-unittests
  Algebra/BanksTest.cpp
  Algebra/ConstantTest.cpp
  Algebra/FieldTest.cpp
  Algebra/IndexTest.cpp
  Algebra/NumberTheoryTest.cpp
  Algebra/PolynomialTest.cpp
  Dialect/LoweringTest.cpp
  Dialect/RewriteCheckerTest.cpp
  Dialect/RulesTest.cpp
  Execution/FilterTest.cpp
  Execution/GPUTest.cpp
  Execution/KernelTest.cpp
  Execution/MachineTest.cpp
  RandomFormulas.cpp
  Search/StrategiesTest.cpp
  Search/TunerTest.cpp
  LINK SpiralDriver GTest::gmock_main)
target_include_directories(spiral-unittests PRIVATE .)

if(SPIRAL_BUILD_LOCUS)
  spiral_add_executable(spiral-locus-unittests
    Locus/Fixture.cpp
    Locus/LanguageTest.cpp
    Locus/SpaceTest.cpp
    LINK SpiralLocusLanguage GTest::gmock_main)
  spiral_add_executable(spiral-loops-unittests
    Loops/RandomNestsTest.cpp
    Loops/StepsTest.cpp
    LINK SpiralLocusModules SpiralExecution GTest::gmock_main)
endif()

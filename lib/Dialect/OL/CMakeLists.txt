spiral_add_library(SpiralOL
  IR/Apply.cpp
  IR/ConstantSyntax.cpp
  IR/Convolution.cpp
  IR/Definitions.cpp
  IR/Evaluation.cpp
  IR/Fourier.cpp
  IR/IndexScope.cpp
  IR/IndexSyntax.cpp
  IR/Layout.cpp
  IR/OLDialect.cpp
  IR/OLFolds.cpp
  IR/OLOps.cpp
  IR/OLVerifiers.cpp
  IR/OpSyntax.cpp
  IR/Tags.cpp
  IR/Traversal.cpp
  IR/Trigonometry.cpp
  LINK SpiralAlgebra)

spiral_add_library(SpiralOLRules
  Rules/BlockedRules.cpp
  Rules/CacheRules.cpp
  Rules/ConvolutionRules.cpp
  Rules/CosineRules.cpp
  Rules/DFTRules.cpp
  Rules/FilterRules.cpp
  Rules/Formula.cpp
  Rules/Identities.cpp
  Rules/PrimeRules.cpp
  Rules/RankRules.cpp
  Rules/RealRules.cpp
  Rules/Repetition.cpp
  Rules/Rule.cpp
  Rules/SpectralRules.cpp
  Rules/Tags.cpp
  Rules/ThreadRules.cpp
  Rules/Transposition.cpp
  Rules/TrigRules.cpp
  Rules/VectorRules.cpp
  Rules/WaveletRules.cpp
  LINK SpiralOL)

spiral_add_library(SpiralOLTransforms
  Transforms/Arrays.cpp
  Transforms/Bufferization.cpp
  Transforms/CheckParallel.cpp
  Transforms/Choices.cpp
  Transforms/CostModel.cpp
  Transforms/Expansion.cpp
  Transforms/Fusion.cpp
  Transforms/Passes.cpp
  Transforms/Prices.cpp
  Transforms/Problems.cpp
  Transforms/RewriteChecker.cpp
  Transforms/RuleTrees.cpp
  Transforms/Tagging.cpp
  LINK SpiralOLRules SpiralSearch)

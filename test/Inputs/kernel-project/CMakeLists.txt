cmake_minimum_required(VERSION 3.25)
project(Kernels LANGUAGES C)
find_package(Spiral 0.1 REQUIRED)

spiral_add_kernel(square FLAGS --type=f32 SPEC "
  # Neither @this@ nor $(that) is expanded; the semicolon parts no list.
  MDDFT([2, 3]);")
spiral_add_kernel(twice SPEC "Twice(4)" RULES double.rules)
spiral_add_kernel(threaded SPEC "WHT(2^18)" FLAGS --threads=2)

add_executable(check check_kernels.c)
target_link_libraries(check PRIVATE square threaded twice)

# SpiralTransforms_f64 and _f32: the generated libraries under FFTW's interface.
set(transforms "DFT(n), DFT(n, 1), PRDFT(n), IPRDFT(n), R2HC(n), HC2R(n), DHT(n)")
foreach(kind REDFT00 REDFT01 REDFT10 REDFT11 RODFT00 RODFT01 RODFT10 RODFT11)
  string(APPEND transforms ", ${kind}(n)")
endforeach()

foreach(type f64 f32)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${type})
  set(files sfft.h sfft.c sfft_128.c sfft_256.c sfft_512.c)
  list(TRANSFORM files PREPEND ${folder}/)
  add_custom_command(OUTPUT ${files}
    COMMAND spiral-compile --library ${transforms} --name=sfft --type=${type} -o ${folder}
    DEPENDS spiral-compile
    COMMENT "Generating the transforms of any size in ${type}"
    VERBATIM)
  add_library(SpiralTransforms_${type} STATIC ${files})
  target_include_directories(SpiralTransforms_${type} PUBLIC ${folder})
  set_target_properties(SpiralTransforms_${type} PROPERTIES C_VISIBILITY_PRESET hidden)
  # LLVM's scheduler hoists the loads of a base case, and then spills. Its
  # joining of narrow stores can go wrong with AVX-512.
  target_compile_options(SpiralTransforms_${type} PRIVATE -O2 -ffp-contract=fast
    "$<$<C_COMPILER_ID:Clang>:SHELL:-mllvm -enable-misched=false>"
    "$<$<C_COMPILER_ID:Clang>:SHELL:-mllvm -combiner-store-merging=0>")
endforeach()

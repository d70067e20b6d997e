# The C++ fuzzers, for libFuzzer. From the project's root:
#
#   cmake -B build/fuzz -DCMAKE_CXX_COMPILER=clang++ -DBSPFORGE_PYTHON=OFF \
#     -DBSPFORGE_FUZZERS=ON -DBSPFORGE_SANITIZE=ON
#   cmake --build build/fuzz --parallel
#
# Without BSPFORGE_SANITIZE the library is not instrumented, so its coverage does not guide them.
foreach(name core textmap)
  add_executable(fuzz-${name} ${name}.cpp)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  # Debian's libFuzzer needs libstdc++, even where the rest is compiled with libc++.
  target_link_libraries(fuzz-${name} PRIVATE bspforge $<$<PLATFORM_ID:Linux>:-l:libstdc++.so.6>)
endforeach()

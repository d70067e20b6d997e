cmake_minimum_required(VERSION 3.18...3.31)
project(bspforge LANGUAGES CXX)

option(BSPFORGE_PYTHON "Build the Python module _core" ON)
option(BSPFORGE_FUZZERS "Build the fuzzers of tests/fuzz, which need Clang" OFF)
option(BSPFORGE_UNITY "Compile each folder of core/ as one unit, which is quicker" ON)
option(BSPFORGE_WERROR "Treat warnings as errors" OFF)
option(BSPFORGE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and scanning would turn unity builds off
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  message(FATAL_ERROR "bspforge reads lumps in place, so it needs a little-endian machine")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} core/*.cpp)
# The two versions of the tally stay apart: one has its own flags, and tools/compare_cores.py reads
# the other's object file.
foreach(source IN LISTS sources)
  if(NOT source MATCHES "/tally")
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endif()
endforeach()
set(unity UNITY_BUILD ${BSPFORGE_UNITY} UNITY_BUILD_MODE GROUP)
set(bindings ${sources})
list(FILTER bindings INCLUDE REGEX "^core/python/")
set(avx2_source core/nodes/tally_avx2.cpp)
list(REMOVE_ITEM sources ${bindings} ${avx2_source})

# The library. Its PUBLIC settings also apply to the bindings and the fuzzers.
find_package(Threads REQUIRED)
add_library(bspforge STATIC ${sources})
set_target_properties(bspforge PROPERTIES ${unity})
target_include_directories(bspforge PUBLIC core)
target_link_libraries(bspforge PUBLIC Threads::Threads)

# Fused multiply-add rounds differently, and every machine must give the same bytes.
if(MSVC)
  target_compile_options(bspforge PUBLIC /fp:precise /W3 /bigobj)
else()
  target_compile_options(bspforge PUBLIC -ffp-contract=off -fno-math-errno -Wall -Wextra
                                         $<$<BOOL:${BSPFORGE_WERROR}>:-Werror>)
endif()

# By default GCC stops inlining once a unit has grown by 40 %, which leaves calls in hot loops.
target_compile_options(bspforge PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=150>)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  target_sources(bspforge PRIVATE ${avx2_source})
  target_compile_definitions(bspforge PRIVATE BSPFORGE_X86)
  # Every processor since 2008 has it. MSVC tests for it by itself.
  target_compile_options(bspforge PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-mpopcnt>)
  set_source_files_properties(${avx2_source} PROPERTIES
                              COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
endif()

if(BSPFORGE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # -g1 gives the reports their line numbers, and compiles faster than -g.
  target_compile_options(bspforge PUBLIC ${sanitizers} -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(bspforge PUBLIC ${sanitizers})
  if(BSPFORGE_FUZZERS)
    target_compile_options(bspforge PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endif()

if(BSPFORGE_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  find_package(nanobind CONFIG REQUIRED)
  # NOMINSIZE, because the linker may keep the bindings' copy of an inline function of the library.
  nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${bindings})
  set_target_properties(_core PROPERTIES ${unity})
  target_link_libraries(_core PRIVATE bspforge)
  install(TARGETS _core LIBRARY DESTINATION bspforge)
endif()

if(BSPFORGE_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()

cmake_minimum_required(VERSION 3.18...3.31)
project(bspforge LANGUAGES CXX)

option(BSPFORGE_WERROR "Treat warnings as errors" OFF)
option(BSPFORGE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
if(CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  message(FATAL_ERROR "bspforge reads lumps in place, so it needs a little-endian machine")
endif()

find_package(Threads REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp)
set(avx2_source ${PROJECT_SOURCE_DIR}/core/nodes/tally_avx2.cpp)
list(REMOVE_ITEM sources ${avx2_source})
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_core PRIVATE core)
target_link_libraries(_core PRIVATE Threads::Threads)

# Fused multiply-add rounds differently, and every machine must give the same bytes.
if(MSVC)
  target_compile_options(_core PRIVATE /fp:precise /W3)
else()
  target_compile_options(_core PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra
                                       $<$<BOOL:${BSPFORGE_WERROR}>:-Werror>)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  target_sources(_core PRIVATE ${avx2_source})
  target_compile_definitions(_core PRIVATE BSPFORGE_X86)
  set_source_files_properties(${avx2_source} PROPERTIES
                              COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
endif()

if(BSPFORGE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(_core PRIVATE ${sanitizers} -O1 -g -D_GLIBCXX_ASSERTIONS)
  target_link_options(_core PRIVATE ${sanitizers})
endif()

install(TARGETS _core LIBRARY DESTINATION bspforge)

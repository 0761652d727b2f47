cmake_minimum_required(VERSION 3.25)
project(fzt VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Minimize, triage, convert and replay fuzzing inputs")

option(FZT_TESTS "Build the tests (they need the tools that scripts/setup installs)" OFF)
option(FZT_WERROR "Treat warnings as errors" OFF)
set(FZT_SANITIZE "" CACHE STRING "Sanitizers for fzt's own code, as for -fsanitize=")
option(FZT_BENCH "Build the benchmark of the library's readers and writers" OFF)
option(FZT_FUZZ "Link each X_fuzz.cpp with libFuzzer (see scripts/fuzz)" OFF)
set(FZT_OPTIMIZE -O2 CACHE STRING "Optimization level of a release build")
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each module in a few large units")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "${FZT_OPTIMIZE} -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# GCC 12 wrongly finds -Wrestrict inside std::string and -Wmaybe-uninitialized inside std::optional,
# and gives -Wsubobject-linkage because it takes the sources of a unity file for headers.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FZT_WERROR}>:-Werror>
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-subobject-linkage>")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

include(cmake/Agent.cmake)
fzt_module(lib/base PkgConfig::nettle PkgConfig::xxhash PkgConfig::utf8proc)
fzt_module(lib/corpus PkgConfig::zip)
fzt_module(formats PkgConfig::utf8proc)
fzt_module(lib/reduce ZLIB::ZLIB PkgConfig::utf8proc)
fzt_module(lib/report PkgConfig::re2)
fzt_module(lib/symbolize fzt_llvm PkgConfig::re2)
fzt_module(lib/signature PkgConfig::re2)
fzt_module(lib/exec PkgConfig::re2 PkgConfig::dw nlohmann_json::nlohmann_json)
fzt_module(lib/workflow PkgConfig::re2 nlohmann_json::nlohmann_json PkgConfig::toml PkgConfig::utf8proc)
fzt_module(lib/output nlohmann_json::nlohmann_json)

target_compile_definitions(fzt_base PRIVATE FZT_VERSION="${PROJECT_VERSION}")
set_target_properties(fzt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0.${PROJECT_VERSION_MINOR})
# LLVM is linked statically and hidden: loading libLLVM.so would cost every command over 10 ms.
target_link_options(fzt PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--as-needed
                    LINKER:-Bsymbolic-functions)

fzt_sources(apps/fzt app_sources app_tests)
list(FILTER app_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(fzt_commands OBJECT ${app_sources})
target_link_libraries(fzt_commands PUBLIC fzt fzt_common PRIVATE CLI11::CLI11)
# CLI11 is slow to compile, and nothing here is hot.
if(FZT_OPTIMIZE STREQUAL -O2)
  target_compile_options(fzt_commands PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
add_executable(fzt_cli apps/fzt/main.cpp)
set_target_properties(fzt_cli PROPERTIES OUTPUT_NAME fzt)
target_link_libraries(fzt_cli PRIVATE fzt_commands)
fzt_tests(apps ${app_tests})

# `cmake --build build --target manuals` rewrites man/ and completions/.
fzt_sources(apps/manuals manual_sources unused)
add_executable(fzt_manuals EXCLUDE_FROM_ALL ${manual_sources})
target_link_libraries(fzt_manuals PRIVATE fzt_commands)
target_compile_options(fzt_manuals PRIVATE -O0)
add_custom_target(manuals COMMAND fzt_manuals ${PROJECT_SOURCE_DIR})

# Tests of the project as a whole: installation, manuals, includes.
# A sanitized library is not one to install or to link an outside program with.
if(FZT_TESTS AND NOT FZT_SANITIZE)
  fzt_sources(tests unused project_tests)
  fzt_tests(project ${project_tests})
  add_dependencies(project_test fzt_cli fzt_manuals)
endif()

if(FZT_BENCH)
  find_package(benchmark REQUIRED)
  add_executable(fzt_bench_formats bench/formats.cpp)
  target_link_libraries(fzt_bench_formats PRIVATE fzt fzt_common benchmark::benchmark)
endif()

include(cmake/Fuzzers.cmake)

include(cmake/Install.cmake)

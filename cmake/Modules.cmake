# How a folder becomes part of libfzt. Sources are found by name: X_test.cpp is a test, the rest is code.

# Headers are included as <fzt/MODULE/name.h>, in the tree as once installed.
set(fzt_include ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${fzt_include}/fzt)
function(fzt_expose_headers folder)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${fzt_include}/fzt/${name} SYMBOLIC)
endfunction()

add_library(fzt_common INTERFACE)
target_include_directories(fzt_common INTERFACE ${fzt_include})
target_link_libraries(fzt_common INTERFACE fmt::fmt Threads::Threads)
if(FZT_SANITIZE)
  target_compile_options(fzt_common INTERFACE -fsanitize=${FZT_SANITIZE} -fno-sanitize-recover=all -g1)
  target_link_options(fzt_common INTERFACE -fsanitize=${FZT_SANITIZE})
endif()

add_library(fzt SHARED)
target_link_libraries(fzt PRIVATE fzt_common)

function(fzt_sources folder sources_out tests_out)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  set(tests ${sources})
  list(FILTER sources EXCLUDE REGEX "_(test|fuzz)\\.cpp$")
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  set(${sources_out} ${sources} PARENT_SCOPE)
  set(${tests_out} ${tests} PARENT_SCOPE)
endfunction()

if(FZT_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  fzt_expose_headers(lib/testing)
  fzt_sources(lib/testing testing_sources unused)
  add_library(fzt_testing STATIC ${testing_sources})
  target_link_libraries(fzt_testing PUBLIC fzt fzt_common GTest::gmock GTest::gtest_main
                        nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::zip)
  target_compile_options(fzt_testing PUBLIC -O0)
  target_compile_definitions(fzt_testing PRIVATE FZT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             FZT_BINARY_DIR="${PROJECT_BINARY_DIR}")
endif()

# One test program per module: build/tests/NAME_test.
function(fzt_tests name)
  if(FZT_TESTS AND ARGN)
    add_executable(${name}_test ${ARGN})
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(${name}_test PRIVATE fzt_testing)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS ${name} TIMEOUT 180)
  endif()
endfunction()

# fzt_module(FOLDER LIBRARY...)
function(fzt_module folder)
  cmake_path(GET folder FILENAME name)
  fzt_expose_headers(${folder})
  install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fzt/${name} FILES_MATCHING PATTERN *.h
          PATTERN *_internal.h EXCLUDE)
  fzt_sources(${folder} sources tests)
  if(sources)
    add_library(fzt_${name} OBJECT ${sources})
    target_link_libraries(fzt_${name} PRIVATE fzt_common ${ARGN})
    target_compile_options(fzt_${name} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
    target_link_libraries(fzt PRIVATE fzt_${name})
  endif()
  fzt_tests(${name} ${tests})
endfunction()

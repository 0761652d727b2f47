# What runs beside and inside targets. libfzt finds both files in the folder fzt/ next to itself.
# Neither takes FZT_SANITIZE: a target brings its own sanitizer, or none.
fzt_expose_headers(lib/agent)
file(GLOB agent_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/agent/*.cpp)
list(FILTER agent_sources EXCLUDE REGEX "keeper\\.cpp$")

add_library(fzt_agent MODULE ${agent_sources})
add_executable(fzt_keeper lib/agent/keeper.cpp)
set_target_properties(fzt_agent PROPERTIES OUTPUT_NAME fzt-agent CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/fzt LINKER_LANGUAGE C)
set_target_properties(fzt_keeper PROPERTIES OUTPUT_NAME fzt-keeper
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/fzt)
# -fno-builtin keeps loops from becoming calls that a sanitizer intercepts. Without frame pointers a
# sanitizer's stacks would end in a stray address, for which it lists every module again.
target_compile_options(fzt_agent PRIVATE -O2 -fno-builtin -fno-exceptions -fno-rtti -fno-threadsafe-statics
                       -fasynchronous-unwind-tables -fno-omit-frame-pointer)
# Bound at load, so that no forked child pays for a lookup.
target_link_options(fzt_agent PRIVATE LINKER:-z,now LINKER:--as-needed -shared-libgcc)
target_link_options(fzt_keeper PRIVATE -static -s)
add_dependencies(fzt fzt_agent fzt_keeper)

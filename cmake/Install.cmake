# `cmake --install` and `cpack`. Every path is relative to the prefix, so an installation can be moved.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(fzt_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS fzt_cli)

target_compile_features(fzt INTERFACE cxx_std_20)
install(TARGETS fzt EXPORT fzt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fzt)
install(EXPORT fzt NAMESPACE fzt:: FILE fztConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(fztConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/fztConfigVersion.cmake DESTINATION ${package_folder})

# libfzt looks for these in fzt/ beside itself.
install(TARGETS fzt_agent fzt_keeper LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/fzt
        RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/fzt)

set(share ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completions/fzt.bash DESTINATION ${share}/bash-completion/completions RENAME fzt)
install(FILES completions/fzt.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh reads site-functions only under /usr/local, and vendor-completions only under /usr.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"(^|/)usr/?$\")
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${PROJECT_SOURCE_DIR}/completions/_fzt\"
       DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${share}/zsh/\${folder}\")")
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fzt project")
set(CPACK_PACKAGE_DESCRIPTION
    "A toolkit for people who fuzz their own code with Go, libFuzzer, cargo-fuzz or AFL++.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)

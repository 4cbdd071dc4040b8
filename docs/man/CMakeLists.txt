configure_file(drawprof.1.in ${PROJECT_BINARY_DIR}/drawprof.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/drawprof.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES drawprof.bash RENAME drawprof
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_executable(views-capture views_capture.c)
target_link_libraries(views-capture PRIVATE synthetic)

add_executable(paced-capture paced_capture.c)
target_link_libraries(paced-capture PRIVATE synthetic)

add_executable(cut-capture cut_capture.c)
target_link_libraries(cut-capture PRIVATE cli no_elf_files PkgConfig::CMOCKA)
add_test(NAME views/cut_capture COMMAND cut-capture ${PROJECT_SOURCE_DIR}/tests/captures/version-1.dprof)

add_library(altered_driver MODULE altered_driver.c)
target_link_libraries(altered_driver PRIVATE ${CMAKE_DL_LIBS})

add_library(altered_gl MODULE altered_gl.c)
target_link_libraries(altered_gl PRIVATE ${CMAKE_DL_LIBS})

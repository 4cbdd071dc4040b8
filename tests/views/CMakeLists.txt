add_executable(views-capture views_capture.c)
target_link_libraries(views-capture PRIVATE synthetic)

# A program and a driver whose stacks are too deep to be unwound as far as drawprof's wrapper.

add_compile_options(-O2 -fno-optimize-sibling-calls -fno-sanitize=all)
add_library(deep_driver SHARED driver.c)
add_executable(deep-calls main.c)
target_link_libraries(deep-calls PRIVATE deep_driver)

add_library(synthetic STATIC synthetic.c synthetic_samples.c)
target_link_libraries(synthetic PUBLIC analysis)

add_executable(synthetic-emulator synthetic_emulator.c)
target_link_libraries(synthetic-emulator PRIVATE synthetic)

add_library(synthetic STATIC synthetic.c synthetic_samples.c)
target_link_libraries(synthetic PUBLIC analysis)

add_executable(synthetic-emulator synthetic_emulator.c)
target_link_libraries(synthetic-emulator PRIVATE synthetic)

add_library(no_elf_files OBJECT no_elf_files.c)
target_link_options(no_elf_files INTERFACE LINKER:--wrap=elf_file_open)

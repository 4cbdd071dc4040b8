drawprof_folder_sources(sources)
list(FILTER sources EXCLUDE REGEX nvml)
add_library(fake_driver MODULE ${sources})
target_compile_definitions(fake_driver PRIVATE VK_USE_PLATFORM_XLIB_KHR)
# Vulkan fixes the signatures, and a fake has no use for most parameters.
target_compile_options(fake_driver PRIVATE -Wno-unused-parameter)
target_link_libraries(fake_driver PRIVATE common)

file(GENERATE OUTPUT fake_driver.json CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": { "library_path": "./$<TARGET_FILE_NAME:fake_driver>", "api_version": "1.3.0" }
}
]])

add_library(fake_nvml MODULE nvml/fake_nvml.c)
target_compile_options(fake_nvml PRIVATE -Wno-unused-parameter -Wno-missing-prototypes)
set_target_properties(fake_nvml PROPERTIES C_VISIBILITY_PRESET default OUTPUT_NAME nvidia-ml
  SUFFIX .so.1)

# Vulkan's headers and registry, and volk for the programs that call Vulkan.
# -DVULKAN_PREFIX=DIR builds the layer against the headers under DIR.

set(VULKAN_PREFIX "" CACHE PATH "Installation of Vulkan-Headers to build the layer against")
find_path(VULKAN_INCLUDE_DIR vulkan/vk_layer.h HINTS ${VULKAN_PREFIX}/include REQUIRED)
find_file(VULKAN_REGISTRY vk.xml
  HINTS ${VULKAN_INCLUDE_DIR}/../share/vulkan/registry /usr/share/vulkan/registry REQUIRED)

if(DRAWPROF_DEMO OR DRAWPROF_TESTS)
  find_file(VOLK_SOURCE volk.c PATH_SUFFIXES include include/volk REQUIRED)
  cmake_path(GET VOLK_SOURCE PARENT_PATH volk_folder)
  add_library(volk STATIC ${VOLK_SOURCE})
  target_include_directories(volk SYSTEM PUBLIC ${volk_folder})
  target_compile_definitions(volk PUBLIC VK_USE_PLATFORM_XLIB_KHR)
  target_compile_options(volk PRIVATE -w)
  target_link_libraries(volk PUBLIC ${CMAKE_DL_LIBS})
endif()

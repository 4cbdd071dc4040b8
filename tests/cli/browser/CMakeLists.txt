# They need Chromium and Firefox, `npm ci` in this folder, and micromamba for scripts/perfetto.
# A missing one fails the test.
foreach(name pages ranges exports)
  add_test(NAME browser/${name} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs)
  set_tests_properties(browser/${name} PROPERTIES LABELS e2e TIMEOUT 600
    ENVIRONMENT DRAWPROF_TEST_BUILD=${PROJECT_BINARY_DIR})
endforeach()

# Needs Chromium, and `npm ci` in this folder. A missing one fails the test.
add_test(NAME browser/pages COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/pages.test.mjs)
set_tests_properties(browser/pages PROPERTIES LABELS e2e TIMEOUT 600
  ENVIRONMENT DRAWPROF_TEST_BUILD=${PROJECT_BINARY_DIR})

# Also needs micromamba, for scripts/perfetto.
add_test(NAME browser/exports COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/exports.test.mjs)
set_tests_properties(browser/exports PROPERTIES LABELS e2e TIMEOUT 600
  ENVIRONMENT DRAWPROF_TEST_BUILD=${PROJECT_BINARY_DIR})

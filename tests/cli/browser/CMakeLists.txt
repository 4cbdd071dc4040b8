# They need Chromium and Firefox, `npm ci` in this folder, and micromamba for scripts/perfetto.
# Debian has no micromamba, and Ubuntu has the browsers only as snaps, which do not see /tmp.
set(pages_needs chromium)
set(ranges_needs chromium firefox-esr)
set(exports_needs chromium micromamba)

foreach(name pages ranges exports)
  set(missing "")
  foreach(program ${${name}_needs})
    unset(path)
    find_program(path ${program} NO_CACHE)
    if(NOT path OR path MATCHES ^/snap/)
      list(APPEND missing ${program})
    endif()
  endforeach()
  if(missing AND NOT DRAWPROF_ALL_TESTS)
    list(JOIN missing " and " missing)
    message(NOTICE "The test browser/${name} is left out: it needs ${missing}")
    continue()
  endif()
  add_test(NAME browser/${name} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs)
  set_tests_properties(browser/${name} PROPERTIES LABELS e2e TIMEOUT 600
    ENVIRONMENT DRAWPROF_TEST_BUILD=${PROJECT_BINARY_DIR})
endforeach()

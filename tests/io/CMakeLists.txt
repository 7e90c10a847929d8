# The readers under a C locale with a decimal comma. Few machines have one installed, so it is built here.
find_program(LOPE_LOCALEDEF localedef)
if(LOPE_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME io-make-locale COMMAND ${LOPE_LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
  add_test(NAME io-locale COMMAND lope-test-io "[locale]")
  set_tests_properties(io-make-locale PROPERTIES LABELS io FIXTURES_SETUP comma_locale)
  set_tests_properties(io-locale PROPERTIES LABELS io FIXTURES_REQUIRED comma_locale
    ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR} FAIL_REGULAR_EXPRESSION "No tests ran")
else()
  message(STATUS "Lope: no sources of locales, so the readers are not tested under a decimal comma")
endif()

if(TARGET lope-cli AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME io-output COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-cli>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/output.cmake)
  set_tests_properties(io-output PROPERTIES LABELS io)
endif()

find_program(LOPE_DOT dot)
if(LOPE_DOT AND TARGET lope-cli)
  add_test(NAME io-graphviz COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-cli> -DDOT=${LOPE_DOT}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/graphviz.cmake)
  set_tests_properties(io-graphviz PROPERTIES LABELS io)
elseif(TARGET lope-cli)
  message(STATUS "Lope: no Graphviz, so the command's drawings are not tested")
endif()

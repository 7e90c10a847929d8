# The controls in the real window, under Xvfb.
find_program(LOPE_XVFB_RUN xvfb-run)
find_program(LOPE_XDOTOOL xdotool)
if(LOPE_XVFB_RUN AND LOPE_XDOTOOL)
  add_test(NAME sandbox-window
    COMMAND ${LOPE_XVFB_RUN} --auto-servernum "--server-args=-screen 0 1280x720x24 -nolisten tcp"
      bash ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:lope-sandbox> ${PROJECT_SOURCE_DIR}/examples/assets)
  set_tests_properties(sandbox-window PROPERTIES LABELS sandbox)
else()
  message(STATUS "Lope: the sandbox's window is not tested, which needs xvfb-run and xdotool")
endif()

# Has the data folder's judge, which shares no code with Lope, run and judge each of its cases: the
# controller scenarios on a BACKEND or, with POSES, the joint positions of imported files.
cmake_minimum_required(VERSION 3.21)

set(data ../shared)
if(DEFINED ENV{LOPE_DATA_DIR})
  set(data "$ENV{LOPE_DATA_DIR}")
endif()
cmake_path(ABSOLUTE_PATH data BASE_DIRECTORY "${ROOT}")
if(NOT EXISTS "${data}/gauntlet/judge")
  message(NOTICE "Skipped: no gauntlet in ${data}; set LOPE_DATA_DIR")
  return()
endif()
find_program(python python3)
if(NOT python)
  message(NOTICE "Skipped: no python3 to run the judge")
  return()
endif()

if(POSES)
  execute_process(
    COMMAND "${python}" -B "${data}/gauntlet/judge-poses" "${PROGRAM}" "${data}/gauntlet/poses.jsonl"
    COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()
if(NOT BACKEND)
  set(BACKEND builtin)
endif()
execute_process(
  COMMAND "${python}" -B "${data}/gauntlet/judge"
    --run "\"${PROGRAM}\" run {scenario} --trace {trace} --backend ${BACKEND}" "${data}/gauntlet/cases"
  COMMAND_ERROR_IS_FATAL ANY)

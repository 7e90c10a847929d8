# `lope info` and `lope pose` on a take that slides 8 cm along X in a second, with Z up.
cmake_minimum_required(VERSION 3.21)

# Leaves what it printed in `output`.
function(expect due_status pattern)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status EQUAL due_status OR NOT "${errors}${output}" MATCHES "${pattern}")
    message(FATAL_ERROR "lope ${ARGN} gave status ${status}, and no \"${pattern}\":\n${errors}${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_coordinate axis least most)
  string(JSON value GET "${output}" joints 1 position ${axis})
  if(NOT value GREATER least OR NOT value LESS most)
    message(FATAL_ERROR "Coordinate ${axis} is ${value}, not from ${least} to ${most}")
  endif()
endfunction()

expect(0 "^arm.bvh: 2 joints, 1 clip, 1.5 m tall\n.* 1.000 +2 +160 +[0-9]+  arm\n$" info arm.bvh --unit 0.01 --up z)
expect(0 "^arm.bvh: frame 0: warning: the figure is 0 m tall" info arm.bvh)

expect(0 "joints" pose arm.bvh --clip 0 --time 0.25 --as-stored)
expect_coordinate(0 1.999 2.001)
expect_coordinate(2 149.999 150.001)
expect(0 "joints" pose arm.bvh --clip arm --time 1 --unit 0.01 --up z)
expect_coordinate(0 0.079 0.081)
expect_coordinate(1 1.499 1.501)

expect(1 "^arm.bvh: --clip: there is no clip \"1\"[^\n]+\n$" pose arm.bvh --clip 1 --unit 0.01 --up z)
expect(1 "^absent.glb: " info absent.glb)

# `lope bake`. A refusal leaves the older file as it was.
set(baked "${TRACE}.lope")
file(REMOVE "${baked}")
expect(0 "bytes; joints: 2, clips: 1" bake arm.bvh --unit 0.01 --up z -o "${baked}")
file(SHA256 "${baked}" before)
expect(1 "^arm.bvh: clip \"arm\": its tolerance" bake arm.bvh --unit 0.01 --up z --tolerance=-1 -o "${baked}")
expect(1 "--output: a baked file's name ends in .lope" bake arm.bvh -o "${TRACE}")
expect(1 "absent/arm.lope: cannot write: " bake arm.bvh -o absent/arm.lope)
file(SHA256 "${baked}" after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "A bake that failed changed its output")
endif()

# The runtime's loader reads it back, and names the fault in one that is damaged.
expect(0 "joints" pose "${baked}" --time 1)
expect_coordinate(0 0.079 0.081)
expect_coordinate(1 1.499 1.501)
file(WRITE "${baked}" "damaged")
expect(1 "byte 0: this is not the signature of a baked file" info "${baked}")

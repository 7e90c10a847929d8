# The sandbox as a user runs it, off screen. The tour checks its own steps; play.cmake checks the rest.

# lope_add_sandbox_test(<name> [PRINTS <regex> | REFUSES <regex>] [SKIPS] [PICTURES <name>...]
#                       [SPOIL <asset> <text> <replacement>] [WITH <option>...])
# In an option, DATA/ stands for the data folder. SKIPS lets the tour leave out steps for lack of room. PICTURES are
# what --screenshots must save. SPOIL runs a copy of the program, on a copy of the assets with one edit.
function(lope_add_sandbox_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "SKIPS" "PRINTS;REFUSES" "WITH;PICTURES;SPOIL")
  list(JOIN test_WITH | options)
  list(JOIN test_PICTURES | pictures)
  list(JOIN test_SPOIL | spoil)
  add_test(NAME sandbox-${name}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-sandbox> -DROOT=${PROJECT_SOURCE_DIR}
      "-DOPTIONS=${options}" "-DPRINTS=${test_PRINTS}" "-DREFUSES=${test_REFUSES}" -DSKIPS=${test_SKIPS}
      "-DPICTURES=${pictures}" "-DSPOIL=${spoil}" -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/play.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/files)
  set_tests_properties(sandbox-${name} PROPERTIES LABELS sandbox SKIP_REGULAR_EXPRESSION "Skipped: no data")
endfunction()

if(TARGET lope::bullet)
  set(whole_tour "get up +back in the pose")
  set(physics_steps "ok +push.*ok +carry.*ok +wobbler.*ok +cannon.*")
  set(physics_pictures crates crates-pushed crates-wobbler cannon)
endif()

set(course_steps "ok +slopes.*${physics_steps}ok +planet.*ok +grapple.*ok +shooter.*ok +matching")
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  # With no graphics card, each picture would take it many seconds.
  lope_add_sandbox_test(course PRINTS "${course_steps}")
else()
  lope_add_sandbox_test(course PRINTS "${course_steps}"
    PICTURES slopes stairs lifts turntable crusher ice ${physics_pictures} crowd planet runway wall-run mantle ladder pad
      tunnel ski steep water jetpack grapple first-person panel-graph panel-animation panel-tuning panel-plots
      panel-matching)
endif()
lope_add_sandbox_test(one-station PRINTS "^[^\n]*\n +ok +ladder[^\n]+\n" WITH --character parkour --station Ladder)
# The course tour's checks can fail.
lope_add_sandbox_test(pad-that-throws-too-low REFUSES "^tour: pad: pad 1\\.83 m, and not 6\\.17"
  SPOIL parkour.graph.json "\"up\": 11" "\"up\": 6" WITH --station Pad)
lope_add_sandbox_test(character-that-a-turntable-does-not-turn REFUSES "^tour: turntable: the look by 0\\.00"
  SPOIL sandbox.json "\"radius\"" "\"turn_with_platform\": false, \"radius\"" WITH --station Turntable)
lope_add_sandbox_test(folder-that-cannot-be-made REFUSES "^tile.obj/out: cannot be made" WITH --screenshots tile.obj/out)

# Any other character gets the short tour, even on the course.
lope_add_sandbox_test(other-character PRINTS "^[^\n]*\nTour from.*${whole_tour}" WITH --character mannequin)
# It has a rig, but no feet that the tour knows, and no walk.
lope_add_sandbox_test(dog REFUSES "^tour: " WITH --character dog)
# The great hall's floor is at y = 10.
lope_add_sandbox_test(accad-in-the-dungeon PRINTS "from [^,]+, 10\\.0.*${whole_tour}"
  WITH --level DATA/levels/recast/dungeon.obj --character ${PROJECT_SOURCE_DIR}/examples/assets/accad.json
    --data DATA/mocap/accad-male1)
# Its floor is at y = 100, and its ceiling, which is as wide and more open from above, at 104.
lope_add_sandbox_test(starts-inside-a-room-5-km-away PRINTS "from .50[01].\\..., 100\\.01, -50[01].\\...."
  WITH --level far_room.obj)
# The hollow under the block is the most open place there is. The block's top is at y = 3.
lope_add_sandbox_test(starts-on-a-block-and-not-in-it PRINTS "from [^,]+, 3\\.01, " WITH --level block.obj)
lope_add_sandbox_test(stands-on-a-tiny-level SKIPS PRINTS "walk +skipped.*ok +jump" WITH --level tile.obj)

lope_add_sandbox_test(level-with-no-floor REFUSES "^cliff.obj: there is no place to stand" WITH --level cliff.obj)
lope_add_sandbox_test(missing-level REFUSES "^absent.obj: .+" WITH --level absent.obj)
lope_add_sandbox_test(malformed-level REFUSES "^broken.obj: line 5: .*9" WITH --level broken.obj)
lope_add_sandbox_test(missing-character REFUSES "^absent.json: .+" WITH --character absent.json)
lope_add_sandbox_test(malformed-character REFUSES "^broken.json: line 3.+" WITH --character broken.json)
lope_add_sandbox_test(missing-data REFUSES "absent.+"
  WITH --character ${PROJECT_SOURCE_DIR}/examples/assets/accad.json --data absent)
lope_add_sandbox_test(unwritable-picture REFUSES "^absent/out.png: cannot write" WITH --screenshot absent/out.png)
# The short tour's checks can fail.
lope_add_sandbox_test(character-that-cannot-jump REFUSES "^tour: jump: " WITH --character grounded.json)

lope_add_sandbox_test(unknown-character REFUSES "assets/absent.json: .+" WITH --character absent)

include(${CMAKE_CURRENT_SOURCE_DIR}/window.cmake)

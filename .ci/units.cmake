# cmake -DBUILD=<folder> -DOUTPUT=<file> -P units.cmake
# Writes a line for each translation unit: its file and its command, with a tab between them.

file(READ "${BUILD}/compile_commands.json" units)
string(JSON count LENGTH "${units}")
math(EXPR last "${count} - 1")
file(WRITE "${OUTPUT}" "")
foreach(index RANGE ${last})
  string(JSON source GET "${units}" ${index} file)
  string(JSON command GET "${units}" ${index} command)
  file(APPEND "${OUTPUT}" "${source}\t${command}\n")
endforeach()

# A small manual with each kind of fault, beside text that looks alike and has none.

set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted)

function(lope_plant_page path text)
  file(CONFIGURE OUTPUT ${planted}/${path} CONTENT "@text@" @ONLY)
endfunction()

lope_plant_page(README.md [=[
# Planted
[Fine](docs/code.md#a-hosts-own), [fine](docs/code.md#a-hosts-own-1) and `[no link](nowhere.md)`.
[Lost](docs/lost.md)
[Renamed](docs/code.md#renamed)
]=])
lope_plant_page(docs/unlisted.md "[Fine](../README.md#planted)")
lope_plant_page(include/lope/core/core.hpp "// See docs/code.md and docs/gone.md.")

lope_plant_page(docs/code.md [=[
# A host's `own`
    lope::World indented;
```c++
int other_language;
```
```cpp
struct Fine { static constexpr char text[] = "[\\;"; };
```
```cpp
#include <cstddef>

given + misspelt_in_placed;
```
# A host's `own`
```cpp
return Fine::text[given] + misspelt_in_unplaced;
```
```cpp
int main() { return 1; }
```
]=])
lope_plant_page(context/code.in [=[
extern int given;
@a-hosts-own@
int sum() {
    return
    @a-hosts-own 2@
}
@renamed@
]=])
lope_plant_page(context/gone.in "")

# A manual of its own, whose table has one event under the wrong header and lacks another.
file(CONFIGURE OUTPUT ${planted}-events/include/lope/a/b.hpp CONTENT [=[
namespace events {
inline constexpr Key fine = "fine";
inline constexpr Key moved = "moved";
inline constexpr Key unlisted = "unlisted";
}
]=])
file(CONFIGURE OUTPUT ${planted}-events/docs/events.md CONTENT [=[
| **`a/b.hpp`** | |
| `fine` | Unlike `unlisted` |
| **`a/c.hpp`** | |
| `moved` | |
]=])

# The reference, but for one default.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/reference.md)
file(READ ${PROJECT_SOURCE_DIR}/docs/reference.md reference_page)
string(REPLACE "| 9.81 |" "| 9.8 |" reference_page "${reference_page}")
lope_plant_page(stale.txt "${reference_page}")

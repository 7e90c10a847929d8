# shellcheck shell=bash
# A library with each kind of fault in its exports, beside code that looks alike and has none.

mkdir -p planted/include planted/src/core
echo '#include <planted.hpp>' >all.cpp
echo 'LOPE_INTERNAL int lent();' >planted/src/core/lent.hpp

cat >planted/include/planted.hpp <<'END'
#define API __attribute__((visibility("default")))
namespace lope {
API int marked();
int unmarked();
int later();
inline int later() { return 0; }
struct Shape {
    API virtual int sides() const;
};
class Counter {
    int unreached();
    int reached();
public:
    API Counter();
    API virtual ~Counter();
    int next() { return reached(); }
};
}
END

cat >planted/library.cpp <<'END'
#include <planted.hpp>
namespace lope {
int marked() { return 0; }
int unmarked() { return 0; }
int Shape::sides() const { return 0; }
Counter::Counter() = default;
Counter::~Counter() = default;
int Counter::unreached() { return 0; }
int Counter::reached() { return 0; }
API int lent() { return 0; }
API int undeclared() { return 0; }
}
namespace Eigen {
template <typename T> API T twice(T value) { return value + value; }
template float twice(float);
}
END
"$COMPILER" -std=c++20 -shared -fPIC -fvisibility=hidden -Iplanted/include planted/library.cpp -o planted/library.so

cat >planted/faults.txt <<'END'
Not exported: lope::Counter::reached()
Not exported: lope::unmarked()
Not exported: vtable for lope::Shape
Not in the API: float Eigen::twice<float>(float)
Not in the API: lope::undeclared()
END

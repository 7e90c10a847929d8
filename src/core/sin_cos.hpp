#pragma once

namespace lope {

struct SinCos {
    float sin = 0;
    float cos = 1;
};

/// The same bits as `sin` and `cos` give, in little more time than one takes.
SinCos sin_cos(float angle);

}  // namespace lope

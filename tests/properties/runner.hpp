#pragma once

#include "properties/properties.hpp"

namespace lope::test {

using Property = std::string (*)(const Case& trial, Lab& lab);

/// Has RapidCheck try a property on as many cases as RC_PARAMS says. If one fails, it is shrunk and printed,
/// with the RC_PARAMS that play it again.
bool holds_for_all(const std::string& name, Property property);

/// The case that the same generator gives for a seed, whatever RC_PARAMS says.
Case sample_case(Seed seed);

struct Finding {
    Case trial;
    std::string wrong;
};

/// The first of `count` samples that fails, shrunk if asked. `wrong` is empty if none does.
Finding find_failure(Property property, Lab& lab, Seed count, bool shrink = false);

}  // namespace lope::test

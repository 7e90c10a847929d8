#pragma once

#include <lope/core/parameters.hpp>

#include <cstring>
#include <optional>
#include <vector>

// What the modules share in carrying a state over to a changed definition.
namespace lope {

/// For each of `to`, the index of the first of `from` that is alike and is not yet another's twin.
template <typename From, typename To, typename Alike>
std::vector<std::optional<std::size_t>> find_twins(const From& from, const To& to, const Alike& alike) {
    std::vector<std::optional<std::size_t>> twins(to.size());
    std::vector<bool> taken(from.size());
    for (std::size_t i = 0; i < to.size(); ++i) {
        for (std::size_t k = 0; k < from.size() && !twins[i]; ++k) {
            if (taken[k] || !alike(from[k], to[i])) continue;
            taken[k] = true;
            twins[i] = k;
        }
    }
    return twins;
}

inline void carry_bytes(ConstState from, std::size_t from_at, State to, std::size_t to_at, std::size_t size) {
    if (size > 0) std::memcpy(&to[to_at], &from[from_at], size);
}

/// Whether both have the same structs, under the same names.
bool are_alike(const StateLayout& a, const StateLayout& b);
/// Copies each section that both name. Of one whose struct has changed, it copies the fields that have the
/// same names and types, and are within their new ranges.
void carry_sections(const StateLayout& from_layout, ConstState from, const StateLayout& to_layout, State to);
/// Copies those of the same name and type.
void carry_parameters(const Parameters& from_parameters, ConstState from, const Parameters& to_parameters,
                      State to);

}  // namespace lope

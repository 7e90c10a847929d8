#pragma once

#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>

#include "collision/reference.hpp"
#include "properties/case.hpp"

#include <functional>
#include <string>
#include <vector>

namespace lope::test {

/// One value of a struct, at any depth.
struct Leaf {
    Field field;
    std::size_t offset = 0;
    std::string path;

    void* in(void* object) const { return static_cast<std::byte*>(object) + offset; }
};

std::vector<Leaf> leaves_of(const FieldTable& table);

/// Dice for one part of a case. In half of all cases every value is such as a game might use. In the rest,
/// some lie anywhere in their range, or at its very ends.
class Roll : public Dice {
public:
    /// Counts what is wrong with a struct.
    using Faults = std::function<std::size_t(const void* settings)>;

    Roll(const Case& trial, Seed seed);

    bool chance(float share) { return between(0, 1) < share; }
    bool is_wild() { return chance(wildness_); }

    template <typename List>
    auto pick(const List& list) {
        return list[below(std::size(list))];
    }
    /// An index into `seeds`, which names the same seed when others are left out.
    std::size_t choose(const Seeds& seeds);

    /// About as large as `usual`, or within a few units of a `usual` of zero, unless it is wild.
    float real(float usual, const FieldInfo& range = {});
    Vector3f vector(float usual, const FieldInfo& range = {});
    std::string parameter(ParameterType type);

    /// Draws one value again, from its type and range.
    void redraw(const Field& field, void* value);
    /// Draws about this share of a struct's values. It keeps no draw that adds to the faults, and goes on
    /// drawing for a while if there are any.
    Record settings(Record start, float share, const Faults& faults);

    template <typename T>
    T settings(const T& start, float share, const std::function<std::size_t(const T&)>& faults) {
        const Record drawn = settings(Record(start), share,
                                      [&](const void* each) { return faults(*static_cast<const T*>(each)); });
        return *static_cast<const T*>(drawn.data());
    }

    /// What a field of text may hold.
    std::vector<std::string> texts = {""};

private:
    void redraw_integer(const Field& field, void* value);

    float wildness_;
};

/// Two of each type, named as `Roll::parameter` names them.
std::vector<ParameterDeclaration> random_parameters(Roll& roll);

/// A name that says which seed a part grew from.
std::string name_for(const char* kind, Seed seed);

}  // namespace lope::test

#include <lope/core/events.hpp>
#include <lope/core/registry.hpp>
#include <lope/core/state.hpp>

#include "support/test.hpp"

namespace lope::test {
namespace {

struct Glider {
    bool open = false;
    float lift = 2;
    std::array<Vector3f, 2> tips{Vector3f(0, 0, 0), Vector3f(1, 0, 0)};

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Glider, open),
                                         LOPE_FIELD(Glider, lift, .unit = "m/s", .min = 0, .max = 5),
                                         LOPE_FIELD(Glider, tips, .unit = "m")};
        static constexpr auto table = make_table<Glider>(list);
        return table;
    }
};

const FieldTable& table_without_lift() {
    static constexpr Field list[] = {LOPE_FIELD(Glider, open), LOPE_FIELD(Glider, tips)};
    static constexpr auto table = make_table<Glider>(list);
    return table;
}

/// `folded` starts on a multiple of eight, as it may when it is the first member after a base.
struct Kite {
    Number size;
    bool tail = false;
    alignas(8) bool folded = false;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Kite, size), LOPE_FIELD(Kite, tail),
                                         LOPE_FIELD(Kite, folded)};
        static constexpr auto table = make_table<Kite>(list);
        return table;
    }
};

struct Wing : TypeInfo {
    static constexpr std::string_view kind_name = "wing";
    int span = 0;
};

}  // namespace

TEST_CASE("validation names each field that is out of range or not finite") {
    Glider glider;
    CHECK(check_fields(Glider::fields(), &glider).empty());
    glider.lift = 7;
    glider.tips[1].y() = NAN;
    CHECK(to_string(check_fields(Glider::fields(), &glider)) ==
          "lift: 7 is above the most, 5\ntips[1]: is not a finite number");
}

TEST_CASE("a table that forgets a member is caught") {
    CHECK(check_table(Glider::fields()).empty());
    CHECK(check_table(Kite::fields()).empty());
    CHECK(to_string(check_table(table_without_lift())) == "tips: follows a member that the table lacks");
}

TEST_CASE("a block's hash and diff see every field and no padding") {
    StateLayout inner;
    const std::uint32_t offset = inner.add("gliders", Glider::fields(), 2);
    StateLayout layout;
    layout.add("first", Glider::fields());
    const std::uint32_t start = layout.add("air", inner);
    const StateBlock original(layout);
    StateBlock copy = original;

    state_at<std::byte>(State(copy), 1) = std::byte{0xAB};
    CHECK(layout.hash(copy) == layout.hash(original));
    CHECK(layout.first_difference(copy, original).empty());

    auto& second = state_at<Glider>(State(copy), start + offset + sizeof(Glider));
    CHECK(second.lift == 2);
    second.tips[1].z() = 1e-30F;
    CHECK(layout.hash(copy) != layout.hash(original));
    CHECK(layout.first_difference(copy, original) == "air.gliders[1].tips[1]");
}

TEST_CASE("a record is a value") {
    const Record original = Glider{.lift = 3};
    Record copy = original;  // NOLINT(performance-unnecessary-copy-initialization): changed below.
    static_cast<Glider*>(copy.data())->lift = 4;
    CHECK(static_cast<const Glider*>(original.data())->lift == 3);
    CHECK(static_cast<const Glider*>(Record(Glider::fields()).data())->lift == 2);
}

TEST_CASE("a registry finds types by kind and name") {
    static constexpr Wing delta{{Wing::kind_name, "delta", "", &Glider::fields}, 9};
    static constexpr Wing broken{{Wing::kind_name, "broken", "", &Glider::fields, &table_without_lift}};
    Registry registry;
    must(registry.add(delta));
    CHECK(must(registry.find<Wing>("delta"))->span == 9);
    CHECK(refusal(registry.find<Wing>("detla")) == R"(unknown wing "detla"; did you mean "delta"?)");
    CHECK(contains(refusal(registry.add(delta)), "already registered"));
    CHECK(contains(refusal(registry.add(broken)), "the table lacks"));
}

TEST_CASE("a full event buffer counts what it drops") {
    std::array<Event, 2> storage;
    EventBuffer buffer(storage);
    for (std::uint32_t i = 0; i < 5; ++i) buffer.push({.subject = i});
    CHECK(buffer.events().back().subject == 1);
    CHECK(buffer.dropped() == 3);
}

}  // namespace lope::test

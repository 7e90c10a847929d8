#include "properties/runner.hpp"

#include "properties/watchdog.hpp"

#include <rapidcheck.h>

#include <cstdlib>
#include <iostream>

namespace lope::test {
namespace {

struct SeedList {
    const char* name;
    Seeds Case::*seeds;
    int most;
};

/// In the order in which they are shrunk: with fewer acts, every later try is quicker.
constexpr SeedList seed_lists[] = {
    {"colliders", &Case::colliders, 16},
    {"nodes", &Case::nodes, 10},
    {"connections", &Case::connections, 12},
    {"behaviours", &Case::behaviours, 10},
    {"layers", &Case::layers, 3},
    {"states", &Case::states, 12},
    {"transitions", &Case::transitions, 24},
    {"acts", &Case::acts, 32},
};

rc::Seq<Case> smaller_cases(const Case& trial) {
    rc::Seq<Case> smaller;
    for (const SeedList& list : seed_lists) {
        const auto with = [trial, list](Seeds seeds) {
            Case changed = trial;
            changed.*list.seeds = std::move(seeds);
            return changed;
        };
        smaller = rc::seq::concat(rc::seq::map(rc::shrink::removeChunks(trial.*list.seeds), with),
                                  std::move(smaller));
    }
    return smaller;
}

/// It ignores RapidCheck's size, since a small case is no quicker to find a fault with.
rc::Shrinkable<Case> generate_case(rc::Random random, int /*size*/) {
    Case trial{.setup = static_cast<Seed>(random.next())};
    for (const SeedList& list : seed_lists) {
        const int least = list.most / 4;
        Seeds& seeds = trial.*list.seeds;
        seeds.resize(static_cast<std::size_t>(least) +
                     random.next() % static_cast<std::size_t>(list.most - least + 1));
        for (Seed& seed : seeds) seed = static_cast<Seed>(random.next());
    }
    return rc::shrinkable::shrinkRecur(std::move(trial), &smaller_cases);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Case& trial) {
    out << "{.setup = " << trial.setup;
    for (const SeedList& list : seed_lists) {
        out << ",\n ." << list.name << " = {";
        for (const Seed seed : trial.*list.seeds) out << seed << ",";
        out << "}";
    }
    return out << "}";
}

bool holds_for_all(const std::string& name, Property property) {
    const rc::Gen<Case> cases(&generate_case);
    return rc::check(name, [&] {
        const Case trial = *cases;
        const Watchdog watchdog(std::chrono::minutes(2), [&] {
            std::cerr << "A tick does not end, in " << trial << '\n';
            std::abort();
        });
        Lab lab;
        if (const std::string wrong = property(trial, lab); !wrong.empty()) RC_FAIL(wrong);
    });
}

Case sample_case(Seed seed) {
    return generate_case(rc::Random(seed), 0).value();
}

Finding find_failure(Property property, Lab& lab, Seed count, bool shrink) {
    const auto fails = [&](const Case& trial) { return !property(trial, lab).empty(); };
    for (Seed seed = 0; seed < count; ++seed) {
        const rc::Shrinkable<Case> drawn = generate_case(rc::Random(seed), 0);
        if (!fails(drawn.value())) continue;
        const Case trial = shrink ? rc::shrinkable::findLocalMin(drawn, fails).first : drawn.value();
        return {trial, property(trial, lab)};
    }
    return {};
}

}  // namespace lope::test

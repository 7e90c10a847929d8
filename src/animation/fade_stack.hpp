#pragma once

#include <lope/core/fields.hpp>

#include <cstdint>
#include <span>

// What is on screen is a stack of fades. Each covers all below it by its own progress, while those go on
// playing and fading. A new fade therefore starts from exactly what was showing, with no pose to store.
namespace lope {

/// One state as it plays. The same state can be in the stack more than once.
struct Fade {
    float phase = 0;
    float elapsed = 0;
    float duration = 0;  ///< Zero once it is complete, as the bottom one always is.
    std::uint16_t state = 0;
    bool synced = false;  ///< Keeps in step with the fade below.

    static const FieldTable& fields();
};

struct FadeCounts {
    std::uint32_t size = 1;
    std::uint32_t overflows = 0;

    static const FieldTable& fields();
};

/// How much of what is below it a fade covers, from 0 to 1.
float cover(const Fade& fade);
/// The share of one fade in the whole stack's pose.
float share(std::span<const Fade> fades, std::size_t index);

/// Changes the fades in a state block. Unused slots hold defaults, so equal stacks have equal hashes.
class FadeStack {
public:
    /// There are at least two slots.
    FadeStack(FadeCounts& counts, std::span<Fade> slots) : counts_(counts), slots_(slots) {}

    std::span<Fade> fades() const { return slots_.first(counts_.size); }
    void push(Fade fade);
    /// Moves each fade on, and removes those that a complete one hides.
    void advance(float dt);

private:
    void remove(std::size_t first, std::size_t count);

    FadeCounts& counts_;
    std::span<Fade> slots_;
};

}  // namespace lope

#include "animation/fade_stack.hpp"

#include <algorithm>

namespace lope {

const FieldTable& Fade::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Fade, phase), LOPE_FIELD(Fade, elapsed, .unit = "s"),
                                     LOPE_FIELD(Fade, duration, .unit = "s"), LOPE_FIELD(Fade, state),
                                     LOPE_FIELD(Fade, synced)};
    static constexpr auto table = make_table<Fade>(list);
    return table;
}

const FieldTable& FadeCounts::fields() {
    static constexpr Field list[] = {LOPE_FIELD(FadeCounts, size), LOPE_FIELD(FadeCounts, overflows)};
    static constexpr auto table = make_table<FadeCounts>(list);
    return table;
}

float cover(const Fade& fade) {
    return fade.duration > 0 ? fade.elapsed / fade.duration : 1.0F;
}

float share(std::span<const Fade> fades, std::size_t index) {
    float weight = cover(fades[index]);
    for (const Fade& above : fades.subspan(index + 1)) weight *= 1 - cover(above);
    return weight < 1e-12F ? 0.0F : weight;
}

void FadeStack::push(Fade fade) {
    if (fade.duration > 0 && counts_.size == slots_.size()) {
        // Losing the faintest changes the pose least.
        std::size_t faintest = 0;
        for (std::size_t i = 1; i < counts_.size; ++i) {
            if (share(fades(), i) < share(fades(), faintest)) faintest = i;
        }
        Fade& above = faintest + 1 < counts_.size ? slots_[faintest + 1] : fade;
        above.synced = above.synced && slots_[faintest].synced;
        remove(faintest, 1);
        ++counts_.overflows;
    }
    if (fade.duration > 0) {
        slots_[counts_.size++] = fade;
    } else {
        slots_[counts_.size - 1] = fade;
        remove(0, counts_.size - 1);
    }
}

void FadeStack::advance(float dt) {
    std::size_t hidden = 0;
    for (std::size_t i = 1; i < counts_.size; ++i) {
        Fade& fade = slots_[i];
        fade.elapsed += dt;
        // The margin keeps a fade of a whole number of ticks from depending on rounding.
        if (fade.elapsed >= fade.duration - dt * 0.01F) hidden = i;
    }
    remove(0, hidden);
}

void FadeStack::remove(std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < counts_.size; ++i) {
        slots_[i] = i + count < counts_.size ? slots_[i + count] : Fade{};
    }
    counts_.size -= static_cast<std::uint32_t>(count);
    slots_[0] = {.phase = slots_[0].phase, .state = slots_[0].state};
}

}  // namespace lope

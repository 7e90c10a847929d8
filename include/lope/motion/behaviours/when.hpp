#pragma once

#include <lope/motion/types.hpp>

namespace lope {

/// The moment at which a behaviour acts.
enum class When : std::uint8_t { enter, update, exit };

inline constexpr const char* when_names[] = {"enter", "update", "exit"};

/// A base for a behaviour that does one thing, `void act(MotionTick&) const`, at the moment that its
/// setting `when` names.
template <typename Self>
struct ActsWhen {
    void enter(MotionTick& tick) const { at(When::enter, tick); }
    void update(MotionTick& tick) const { at(When::update, tick); }
    void exit(MotionTick& tick) const { at(When::exit, tick); }

private:
    void at(When now, MotionTick& tick) const {
        const Self& self = static_cast<const Self&>(*this);
        if (self.when == now) self.act(tick);
    }
};

}  // namespace lope

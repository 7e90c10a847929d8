#include "command_queue.hpp"

#include "network/game/rules.hpp"

#include <algorithm>

namespace lope::network {
namespace {

/// Every stick and look is legal as it is: `get_move` is never longer than 1.
Command validated(const Command& claimed) {
    constexpr Buttons known = jump_button | run_button | jet_button | fire_button;
    Command command{claimed.move, claimed.look, static_cast<Buttons>(claimed.held & known),
                    static_cast<Buttons>(claimed.pressed & known),
                    static_cast<Buttons>(claimed.released & known)};
    command.game[agent_field] = claimed.game[agent_field];
    command.game[rewind_field] = std::clamp<std::int16_t>(claimed.game[rewind_field], 1, longest_rewind);
    return command;
}

}  // namespace

void CommandQueue::add(const Input& input, Tick now) {
    Tick tick = input.tick - static_cast<Tick>(input.commands.size());
    for (const Command& command : input.commands) {
        Slot& slot = slots_[++tick % slots_.size()];
        if (tick > now && tick - now <= slots_.size() && slot.tick != tick) slot = {tick, validated(command)};
    }
}

Command CommandQueue::take(Tick tick) {
    if (const Slot& slot = slots_[tick % slots_.size()]; slot.tick == tick) {
        last_ = slot;
        return slot.command;
    }
    if (tick - last_.tick > tick_rate / 4) return {};
    return {.move = last_.command.move, .held = last_.command.held, .game = last_.command.game};
}

}  // namespace lope::network

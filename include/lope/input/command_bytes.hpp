#pragma once

#include <lope/core/api.hpp>
#include <lope/input/command.hpp>

#include <cstddef>
#include <span>

/// Commands as portable bytes, which hold what differs from a `previous` command that both sides know.
/// For the first of a packet, that can be `Command{}`.
namespace lope {

inline constexpr std::size_t max_command_bytes = 38;

/// Returns how many bytes it wrote: zero if they do not fit.
LOPE_API std::size_t write_command(const Command& command, const Command& previous, std::span<std::byte> out);
/// Returns how many bytes it read: zero, with `command` unchanged, if they are cut short or malformed.
LOPE_API std::size_t read_command(std::span<const std::byte> bytes, const Command& previous,
                                  Command& command);

}  // namespace lope

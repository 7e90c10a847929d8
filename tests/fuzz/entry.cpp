// What libFuzzer calls. It passes over arguments that start with two dashes, so ours do:
//   --list                          names the targets
//   --target=NAME --seeds=FOLDER    writes a target's seeds there
//   --target=NAME ...               fuzzes it, or plays the files that follow
#include "fuzz/fuzz.hpp"

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace lope::fuzz {
namespace {

const Target*& chosen_target() {
    static const Target* chosen = nullptr;
    return chosen;
}

void write_seeds(const Target& target, const std::filesystem::path& folder) {
    std::size_t count = 0;
    for (const Bytes& seed : target.seeds())
        std::ofstream(folder / ("seed-" + std::to_string(++count)), std::ios::binary) << as_text(seed);
}

void take_argument(std::string_view argument) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    for (const Target* target : targets()) {
        if (argument == "--list") std::cout << target->name << '\n';
        if (argument.starts_with("--target=") && value == target->name) chosen_target() = target;
    }
    const bool seeds = argument.starts_with("--seeds=") && chosen_target() != nullptr;
    if (seeds) write_seeds(*chosen_target(), value);
    if (seeds || argument == "--list") std::exit(0);
}

}  // namespace
}  // namespace lope::fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer declares these.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (int i = 1; i < *count; ++i) lope::fuzz::take_argument((*arguments)[i]);
    if (lope::fuzz::chosen_target() != nullptr) return 0;
    std::cerr << "Give --target=NAME, with one of the names that --list prints\n";
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    lope::fuzz::chosen_target()->play(std::as_bytes(std::span(data, size)));
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)

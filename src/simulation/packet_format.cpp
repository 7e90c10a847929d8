#include "simulation/packet_format.hpp"

namespace lope {

const FieldTable& PacketSettings::fields() {
    static constexpr const char* form_names[] = {"exact", "light"};
    static constexpr Field list[] = {
        LOPE_FIELD(PacketSettings, form, .help = "Every bit, or only what it takes to draw a character",
                   .choices = form_names),
        LOPE_FIELD(PacketSettings, window, .min = 1, .max = 4096,
                   .help = "How many packets back an acknowledgement is still of use"),
        LOPE_FIELD(PacketSettings, max_characters, .min = 1, .max = 65536, .help = "The most in one packet"),
    };
    static constexpr auto table = make_table<PacketSettings>(list);
    return table;
}

Result<Kinds> packet_kinds(std::span<const Character> characters, const PacketSettings& settings) {
    if (Errors errors = check_fields(PacketSettings::fields(), &settings); !errors.empty()) return errors;
    Kinds kinds;
    if (settings.form == PacketForm::exact) {
        add_scenery_kinds(kinds);
        for (const Character& character : characters) add_definition(kinds, character, exact_kind);
    } else {
        kinds.add(exact_kind(Group::mover, Mover::fields()));
        for (const Character& character : characters) add_definition(kinds, character, light_kind);
    }
    return kinds;
}

std::uint64_t baseline_seed(std::span<const Row> rows) {
    std::uint64_t sum = 0;
    for (const Row& row : rows) sum += row.hash;
    return sum;
}

}  // namespace lope

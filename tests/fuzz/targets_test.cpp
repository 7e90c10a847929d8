#include "fuzz/fuzz.hpp"
#include "support/test.hpp"

#include <algorithm>

namespace lope::fuzz {

TEST_CASE("Each fuzz target accepts its seeds, and survives halves of them") {
    REQUIRE_FALSE(targets().empty());
    for (const Target* target : targets()) {
        const std::vector<Bytes> seeds = target->seeds();
        INFO(target->name);
        CHECK_FALSE(seeds.empty());
        for (std::size_t i = 0; i < seeds.size(); ++i) {
            INFO("seed " << i + 1);
            CHECK(target->play(seeds[i]));
            target->play(Input(seeds[i]).first(seeds[i].size() / 2));
        }
        target->play({});
    }
}

// A fault that comes back ends the program, through `expect` or a sanitizer.
TEST_CASE("What the fuzzer once found does no harm") {
    const std::vector<const Target*> all = targets();
    for (const auto& folder : std::filesystem::directory_iterator("tests/fuzz/findings")) {
        if (!folder.is_directory()) continue;
        const std::string name = folder.path().filename().string();
        const auto target = std::ranges::find(all, std::string_view(name), &Target::name);
        INFO(name);
        REQUIRE(target != all.end());
        for (const std::filesystem::path& path : files_in(folder.path())) {
            INFO(path.string());
            CHECK_NOTHROW((*target)->play(read_file(path)));
        }
    }
}

}  // namespace lope::fuzz

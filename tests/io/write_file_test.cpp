#include <lope/io/file.hpp>

#include "io/file.hpp"
#include "support/test.hpp"

namespace lope::test {
namespace {

std::ptrdiff_t count_entries(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

}  // namespace

TEST_CASE("a file that is being replaced keeps its old bytes until all the new ones are made") {
    const TempFolder folder;
    const std::filesystem::path path = folder.write("a.txt", "old");
    const bool fails = GENERATE(false, true);
    const Status written = write_file(path, [&](const AppendBytes& append) -> Status {
        append(std::string(100000, 'n'));
        CHECK(must(read_file(path)) == "old");
        append("ew");
        if (fails) return Error{"source", "", "it broke"};
        return success;
    });
    CHECK(to_string(written.errors()) == (fails ? "source: it broke" : ""));
    CHECK(must(read_file(path)) == (fails ? "old" : std::string(100000, 'n') + "ew"));
    CHECK(count_entries(folder.path()) == 1);
}

TEST_CASE("a file that cannot be written is named, before any work is done for it") {
    const TempFolder folder;
    const auto never = [](const AppendBytes& /*append*/) -> Status {
        FAIL("it was made");
        return success;
    };
    CHECK(contains(refusal(write_file(folder.path() / "absent/b.gif", never)), "b.gif: cannot write: "));
    CHECK(contains(refusal(write_file(folder.path(), never)), "is not a file"));
    CHECK(count_entries(folder.path()) == 0);
}

TEST_CASE("a replaced file keeps its permissions, and a link its target") {
    using std::filesystem::perms;
    const TempFolder folder;
    // No longer name is allowed, so a draft cannot be named by adding to it.
    const std::filesystem::path path = folder.write(std::string(255, 'a'), "old");
    std::filesystem::permissions(path, perms::owner_all);
    std::filesystem::create_symlink(path, folder.path() / "link");
    const std::vector<std::byte> bytes{std::byte{'\n'}, std::byte{0}};
    must(write_file(folder.path() / "link", bytes));
    CHECK(is_symlink(folder.path() / "link"));
    CHECK(must(read_file(path)) == std::string("\n\0", 2));
    CHECK(status(path).permissions() == perms::owner_all);
}

}  // namespace lope::test

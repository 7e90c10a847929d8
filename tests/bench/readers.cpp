// Each reader's time and peak memory, at a usual size and at ten times that.
#include "readers.hpp"

#include "bench.hpp"

#include <fmt/format.h>

#include <random>

namespace lope::bench {
namespace {

/// Linear growth gives 10, and quadratic 100. The rest is room for caches, and for lists that grow by
/// doubling.
constexpr double most_reader_growth = 20;

class ReaderFolder {
public:
    ReaderFolder() { std::filesystem::create_directory(path); }
    ReaderFolder(const ReaderFolder&) = delete;
    ReaderFolder& operator=(const ReaderFolder&) = delete;
    ~ReaderFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("lope-bench-{}", std::random_device()());
};

std::string size_text(std::size_t bytes) {
    const auto size = static_cast<double>(bytes);
    return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

void measure_reader(const ReaderCase& reader, Options options, Scoreboard& scores) {
    const ReaderFolder folders[2];
    const ReaderInput usual = reader.make(1, folders[0].path);
    const ReaderInput large = reader.make(10, folders[1].path);
    options.turn = 1;
    const std::vector<double> seconds =
        race({[&] { return usual.read; }, [&] { return large.read; }}, 1, options);
    const std::size_t peaks[] = {peak_heap(usual.read), peak_heap(large.read)};

    const auto growth = [](auto from, auto to) {
        return static_cast<double>(to) / static_cast<double>(from);
    };
    scores.note(reader.name, size_text(usual.bytes), size_text(large.bytes),
                growth(usual.bytes, large.bytes));
    scores.at_most("  time", fmt::format("{:.2f} ms", seconds[0] * 1e3),
                   fmt::format("{:.2f} ms", seconds[1] * 1e3), growth(seconds[0], seconds[1]),
                   most_reader_growth);
    if (!counts_heap()) return scores.unmeasured("  peak memory", "this build cannot count it");
    scores.at_most("  peak memory", size_text(peaks[0]), size_text(peaks[1]),
                   peaks[1] > 0 ? growth(peaks[0], peaks[1]) : 1, most_reader_growth);
}

void run_readers(const Options& options, Scoreboard& scores) {
    fmt::print("The figure is for the usual size, and its peer is the same reader at ten times that.\n");
    for (const std::vector<ReaderCase>& cases : {text_reader_cases(), binary_reader_cases()}) {
        for (const ReaderCase& reader : cases) {
            if (reader.name.find(options.only) != std::string::npos) measure_reader(reader, options, scores);
        }
    }
}

const Listing readers_listing("readers", run_readers);

}  // namespace
}  // namespace lope::bench

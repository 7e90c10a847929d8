// The matching search beside nanoflann and a brute force, on every ACCAD take, with the course's queries.
#include <lope/io/animation.hpp>
#include <lope/io/import.hpp>

#include "bench.hpp"
#include "course.hpp"
#include "levels.hpp"
#include "peers/nearest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace lope::bench {
namespace {

using Searches = std::vector<CourseSearch>;
using Searcher = std::function<std::uint32_t(const CourseSearch&)>;

MatchingDatabase all_of_accad(const std::filesystem::path& folder, const std::vector<float>& rates) {
    const Model model = value_of(load_model(LOPE_SOURCE_DIR "/examples/assets/accad.json", folder));
    MatchingDescription description{model.skeleton, model.reference_pose, {}};
    std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    std::sort(files.begin(), files.end());
    for (const std::filesystem::path& file : files) {
        description.takes.push_back({value_of(import_file(file, {.unit = 0.01F})).clips[0], true, rates});
    }
    return value_of(MatchingDatabase::create(description));
}

/// The filter's rules, written out again for the peers. These takes have no tags, biases or loops.
Searcher peer_searcher(const MatchingDatabase& database, std::shared_ptr<const NearestPeer> peer) {
    return [&database, peer = std::move(peer)](const CourseSearch& search) {
        const std::span<const MatchingFrame> frames = database.frames();
        const MatchingFilter& filter = search.filter;
        Nearest best{
            Match::none, std::numeric_limits<float>::max(), [&frames, &filter](std::uint32_t frame) {
                if (frames[frame].remaining < filter.remaining) return false;
                return filter.playing == Match::none || frames[frame].clip != frames[filter.playing].clip ||
                       std::abs(frames[frame].time - frames[filter.playing].time) > filter.nearby + 1e-4F;
            }};
        if (filter.playing != Match::none && frames[filter.playing].remaining >= filter.remaining) {
            best.frame = filter.playing;
            best.bar = database.cost(search.query, filter.playing) - filter.continuing;
        }
        peer->search(search.query.values.data(), best);
        return best.frame;
    };
}

Contender every_nth(const Searcher& searcher, const Searches& searches, std::size_t stride) {
    return [&searcher, &searches, stride] {
        return [&searcher, &searches, stride, next = std::size_t{0}]() mutable {
            searcher(searches[stride * next++]);
        };
    };
}

/// Empty without nanoflann.
Searcher best_kd_tree(const MatchingDatabase& database, std::span<const float> values,
                      const Searches& searches, const Options& options) {
    Searcher best;
    double least = 1e9;
    std::string tried;
    for (const std::size_t leaf_size : {8, 16, 32, 64, 128}) {
        std::shared_ptr<const NearestPeer> tree = make_kd_tree(values, leaf_size);
        if (!tree) return {};
        const Searcher searcher = peer_searcher(database, std::move(tree));
        const double seconds =
            race({every_nth(searcher, searches, 4)}, static_cast<int>(searches.size() / 4), options)[0];
        tried += fmt::format(" {}: {:.0f} us;", leaf_size, seconds * 1e6);
        if (seconds < least) best = searcher;
        least = std::min(least, seconds);
    }
    fmt::print("  nanoflann by leaf size, on every fourth query:{} the best is used\n", tried);
    return best;
}

/// Times each search within the race, so that it meets the caches that the peers leave, as the mean does. It
/// counts at its fastest of the rounds, which takes out the moments that the thread was not running.
Contender timing_each(const Searcher& searcher, const Searches& searches, std::vector<double>& times) {
    times.assign(searches.size(), 1e9);
    return [&searcher, &searches, &times] {
        return [&searcher, &searches, &times, next = std::size_t{0}]() mutable {
            const auto start = std::chrono::steady_clock::now();
            searcher(searches[next]);
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            times[next] = std::min(times[next], taken.count());
            ++next;
        };
    };
}

/// The share of the searches that two answer alike.
double agreement(const Searcher& one, const Searcher& other, const Searches& searches) {
    const auto equal = std::ranges::count_if(
        searches, [&](const CourseSearch& search) { return one(search) == other(search); });
    return static_cast<double>(equal) / static_cast<double>(searches.size());
}

void compare_searches(const std::string& name, const MatchingDatabase& database, const Options& options,
                      Scoreboard& scores) {
    const Searches searches = course_searches(database);
    const auto count = static_cast<int>(searches.size());
    const Searcher own = [&](const CourseSearch& search) {
        return database.search(search.query, search.filter).frame;
    };
    std::vector<double> times;
    const Contender own_turns = timing_each(own, searches, times);
    if (!options.peers)
        return scores.unmeasured(name, microseconds(race({own_turns}, count, options)[0]) + " with no peers");

    std::vector<float> values;
    for (std::uint32_t frame = 0; frame < database.frames().size(); ++frame) {
        values.insert(values.end(), database.values(frame).begin(), database.values(frame).end());
    }
    const Searcher brute = peer_searcher(database, make_brute_force(values));
    fmt::print("{}: {} frames of {} values, and {} queries\n", name, database.frames().size(),
               database.values(0).size(), count);
    const Searcher tree = best_kd_tree(database, values, searches, options);
    const double exact = agreement(own, brute, searches);
    scores.at_least(name + ", answers as brute force's", fmt::format("{:.2f}%", 100 * exact), "100%", exact,
                    1);
    if (!tree) return scores.unmeasured(name, "nanoflann is not installed");
    // It sums in another order, so a near tie may go the other way.
    const double alike = agreement(own, tree, searches);
    scores.at_least(name + ", answers as nanoflann's", fmt::format("{:.2f}%", 100 * alike), "100%", alike,
                    0.99);

    const std::vector<double> seconds =
        race({own_turns, every_nth(tree, searches, 1), every_nth(brute, searches, 1)}, count, options);
    scores.at_least(name + ", nanoflann", microseconds(seconds[0]), microseconds(seconds[1]),
                    seconds[1] / seconds[0], 4);
    scores.at_least(name + ", brute force", microseconds(seconds[0]), microseconds(seconds[2]),
                    seconds[2] / seconds[0], 4);
    const double faster = std::min(seconds[1], seconds[2]);
    std::sort(times.begin(), times.end());
    const double slowest = times[times.size() * 99 / 100];
    scores.at_most(name + ", 99th percentile", microseconds(slowest), microseconds(faster), slowest / faster,
                   1);
}

void bench_search(const Options& options, Scoreboard& scores) {
    const std::filesystem::path folder = options.data / "data/mocap/accad-male1";
    if (!std::filesystem::is_directory(folder))
        return scores.unmeasured("search", "there is no " + folder.string());
    const std::pair<std::string, std::vector<float>> sizes[] = {
        {"small", {1}}, {"large", {0.8F, 0.84F, 0.88F, 0.92F, 0.96F, 1, 1.05F, 1.1F, 1.15F, 1.2F}}};
    for (const auto& [name, rates] : sizes) {
        if (name.find(options.only) != std::string::npos)
            compare_searches(name, all_of_accad(folder, rates), options, scores);
    }
}

const Listing search_listing("search", bench_search);

}  // namespace
}  // namespace lope::bench

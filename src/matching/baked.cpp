#include <lope/matching/baked.hpp>
#include <lope/pose/baked.hpp>

#include "matching/data.hpp"
#include "pose/baked_file.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

constexpr std::string_view matching_tag = "MTCH";
/// Stands for a loop's endless time in the file, which holds only finite numbers.
constexpr float endless = std::numeric_limits<float>::max();

void write_feature(BakedWriter& out, const MatchingFeature& feature) {
    out.put(feature.name);
    out.put(static_cast<std::uint8_t>(feature.kind));
    out.put(feature.joint);
    out.put(feature.time);
    out.put(feature.mean);
    out.put(feature.scale);
}

void read_feature(BakedReader& in, MatchingData& data) {
    MatchingFeature feature{in.text(), static_cast<FeatureKind>(in.u8())};
    if (feature.kind > FeatureKind::trajectory_facing) in.fail("this is no kind of feature");
    feature.joint = in.u32();
    if (feature.joint >= data.skeleton.size())
        in.fail(fmt::format("the skeleton has no joint {}", feature.joint));
    feature.time = in.number(10);
    feature.mean = in.vector(largest_feature_value);
    feature.scale = in.number(largest_feature_value);
    feature.offset = data.width;
    feature.size = is_of_joint(feature) ? 3 : 2;
    data.width += feature.size;
    if (data.width > MatchingQuery::capacity)
        in.fail(fmt::format("the features have over {} values", MatchingQuery::capacity));
    data.features.push_back(std::move(feature));
}

void write_matching(BakedWriter& out, const MatchingData& data) {
    out.put(data.frame_rate);
    out.put_count(data.tags.size());
    for (const std::string& tag : data.tags) out.put(tag);
    out.put_count(data.features.size());
    for (const MatchingFeature& feature : data.features) write_feature(out, feature);
    out.put_count(data.frames.size());
    for (std::size_t i = 0; i < data.frames.size(); ++i) {
        out.put(std::min(data.frames[i].remaining, endless));
        out.put(data.frames[i].tags);
        out.put(data.frames[i].bias);
        for (const float value : std::span(data.values).subspan(i * data.width, data.width)) out.put(value);
    }
}

MatchingFrame read_frame_labels(BakedReader& in, const MatchingData& data, std::uint32_t clip,
                                std::uint32_t index) {
    // Far more than rounding, even ten hours into a clip.
    constexpr float slack = 0.05F;
    MatchingFrame frame{clip, static_cast<float>(index) / data.frame_rate, in.number()};
    const ClipTiming& timing = data.clips[clip].clip.timing();
    if (!timing.loop && frame.remaining > timing.duration - frame.time + slack)
        in.fail("a frame has more time remaining than its clip");
    if (frame.remaining == endless) frame.remaining = std::numeric_limits<float>::infinity();
    frame.tags = in.u32();
    if (std::uint64_t{frame.tags} >> data.tags.size() != 0) in.fail("a frame has a tag that has no name");
    frame.bias = in.number(largest_feature_value);
    return frame;
}

void read_frames(BakedReader& in, std::vector<Clip>& clips, MatchingData& data) {
    const std::size_t count = in.count("frames", 12 + std::size_t{4} * data.width);
    std::uint64_t wanted = 0;
    for (Clip& clip : clips) {
        const std::uint32_t own = count_frames(clip.timing().duration, clip.timing().loop, data.frame_rate);
        data.clips.push_back({std::move(clip), static_cast<std::uint32_t>(wanted), own});
        wanted += own;
    }
    if (count != wanted) in.fail(fmt::format("there are {} frames, but the clips have {}", count, wanted));
    if (count == 0 || count > MatchingDatabase::frame_capacity)
        in.fail(fmt::format("a database cannot have {} frames", count));
    if (in.fault()) return;
    data.frames.reserve(count);
    data.values.reserve(count * data.width);
    for (std::uint32_t clip = 0; clip < data.clips.size(); ++clip) {
        for (std::uint32_t i = 0; i < data.clips[clip].frame_count; ++i) {
            data.frames.push_back(read_frame_labels(in, data, clip, i));
            for (std::uint32_t k = 0; k < data.width; ++k)
                data.values.push_back(in.number(largest_feature_value));
        }
    }
    if (std::ranges::all_of(data.frames, [](const MatchingFrame& frame) { return frame.remaining < 0; }))
        in.fail("every frame is excluded, so there is nothing to search");
}

void read_matching(BakedReader& in, std::vector<Clip>& clips, MatchingData& data) {
    data.frame_rate = in.number(1000);
    if (data.frame_rate < 1) in.fail("the frame rate is under 1");
    const std::size_t tags = in.count("tags", 4);
    if (tags > MatchingDatabase::tag_capacity)
        in.fail(fmt::format("there are over {} tags", MatchingDatabase::tag_capacity));
    while (data.tags.size() < tags && !in.fault()) data.tags.push_back(in.text());
    const std::size_t features = in.count("features", 29);
    if (features == 0) in.fail("there are no features");
    while (data.features.size() < features && !in.fault()) read_feature(in, data);
    if (!in.fault()) read_frames(in, clips, data);
    in.expect_end();
}

}  // namespace

Result<std::vector<std::byte>> bake_database(const MatchingDatabase& database) {
    const MatchingData& data = MatchingData::of(database);
    Model model{data.skeleton, data.reference_pose};
    for (const MatchingClip& each : data.clips) model.clips.push_back(each.clip);
    Result<std::vector<std::byte>> bytes = bake_model(model);
    if (!bytes) return bytes;
    BakedWriter out(*std::move(bytes));
    out.begin_section(matching_tag);
    write_matching(out, data);
    out.end_section();
    return std::move(out).finish();
}

Result<MatchingDatabase> read_baked_database(std::span<const std::byte> bytes, std::string_view file) {
    Result<Model> model = read_baked_model(bytes, file);
    if (!model) return model.errors();
    const Result<std::vector<BakedSection>> sections = baked_sections(bytes);
    const auto section = std::ranges::find(*sections, matching_tag, &BakedSection::tag);
    if (section == sections->end()) {
        return Error{std::string(file), fmt::format("byte {}", bytes.size()),
                     "the file ends without a matching database"};
    }
    MatchingData data;
    data.skeleton = std::move(model->skeleton);
    data.reference_pose = std::move(model->reference_pose);
    BakedReader in(bytes, section->begin, section->end);
    if (std::ranges::count(*sections, matching_tag, &BakedSection::tag) > 1)
        in.fail("a second database follows this one");
    if (data.reference_pose.empty()) in.fail("a database needs a skeleton with a reference pose");
    read_matching(in, model->clips, data);
    if (const std::optional<Error>& fault = in.fault()) return located({*fault}, file);
    return MatchingData::seal(std::move(data));
}

bool holds_database(std::span<const std::byte> bytes) {
    const Result<std::vector<BakedSection>> sections = baked_sections(bytes);
    return sections && std::ranges::count(*sections, matching_tag, &BakedSection::tag) > 0;
}

}  // namespace lope

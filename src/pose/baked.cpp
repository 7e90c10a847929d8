// The sections of a baked model. Each is written and read side by side here, in the same order.
#include <lope/pose/baked.hpp>

#include "pose/baked_file.hpp"
#include "pose/packed_keys.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <memory>
#include <type_traits>
#include <utility>

namespace lope {
namespace {

constexpr std::string_view skeleton_tag = "SKEL";
constexpr std::string_view clip_tag = "CLIP";
constexpr std::string_view mesh_tag = "MESH";
constexpr std::size_t transform_bytes = 40;

/// A count, then the items.
template <typename Read>
auto read_list(BakedReader& in, std::string_view items, std::size_t least_bytes, const Read& read) {
    std::vector<decltype(read())> list(in.count(items, least_bytes));
    for (auto& item : list) item = read();
    return list;
}

// Poses

void write_transform(BakedWriter& out, const JointTransform& transform) {
    const Quaternionf& q = transform.rotation;
    for (const float part : {q.x(), q.y(), q.z(), q.w()}) out.put(part);
    out.put(transform.position);
    out.put(transform.scale);
}

bool is_about_unit(const Quaternionf& rotation) {
    return std::abs(dot(rotation, rotation) - 1) < 1e-3F;
}

JointTransform read_transform(BakedReader& in) {
    const std::size_t start = in.offset();
    const Vector3f axis = in.vector(2);
    const Quaternionf rotation(in.number(2), axis.x(), axis.y(), axis.z());
    if (!is_about_unit(rotation)) in.fail_at(start, "this rotation is not of unit length");
    return {rotation, in.vector(largest_key_value), in.vector(largest_key_value)};
}

void write_pose(BakedWriter& out, std::span<const JointTransform> pose) {
    out.put_count(pose.size());
    for (const JointTransform& transform : pose) write_transform(out, transform);
}

/// It is whole or empty.
std::vector<JointTransform> read_pose(BakedReader& in, std::size_t joint_count) {
    const std::size_t start = in.offset();
    auto pose = read_list(in, "joints", transform_bytes, [&] { return read_transform(in); });
    if (!pose.empty() && pose.size() != joint_count) {
        in.fail_at(start,
                   fmt::format("this pose has {} joints, but the skeleton has {}", pose.size(), joint_count));
    }
    return pose;
}

// The skeleton

void write_skeleton(BakedWriter& out, const Model& model) {
    out.put_count(model.skeleton.size());
    for (const Joint& joint : model.skeleton.joints()) {
        out.put(joint.name);
        out.put(static_cast<std::int16_t>(joint.parent));
        write_transform(out, joint.rest);
    }
    write_pose(out, model.reference_pose);
}

void read_skeleton(BakedReader& in, Model& model) {
    const std::size_t start = in.offset();
    std::vector<Joint> joints = read_list(in, "joints", 6 + transform_bytes, [&] {
        return Joint{in.text(), static_cast<std::int16_t>(in.u16()), read_transform(in)};
    });
    // A model of timing alone has none.
    if (!joints.empty()) {
        Result<Skeleton> skeleton = Skeleton::create(std::move(joints));
        if (!skeleton) return in.fail_at(start, skeleton.errors().front().message());
        model.skeleton = *std::move(skeleton);
    }
    model.reference_pose = read_pose(in, model.skeleton.size());
}

// Tracks

void write_tracks(BakedWriter& out, const ClipTracks& tracks) {
    out.put_count(tracks.events.size());
    for (const ClipEvent& event : tracks.events) {
        out.put(event.name);
        for (const float value : {event.time, event.duration, event.value}) out.put(value);
    }
    out.put_count(tracks.markers.size());
    for (const ClipMarker& marker : tracks.markers) {
        out.put(marker.name);
        out.put(marker.time);
    }
    out.put_count(tracks.curves.size());
    for (const ClipCurve& curve : tracks.curves) {
        out.put(curve.name);
        out.put_count(curve.keys.size());
        for (const CurveKey& key : curve.keys) {
            out.put(key.time);
            out.put(key.value);
        }
    }
    out.put_count(tracks.root.size());
    for (const RootKey& key : tracks.root) {
        out.put(key.time);
        out.put(key.motion.translation);
        out.put(key.motion.yaw);
    }
}

ClipTracks read_tracks(BakedReader& in) {
    const auto event = [&] { return ClipEvent{in.text(), in.number(), in.number(), in.number()}; };
    const auto marker = [&] { return ClipMarker{in.text(), in.number()}; };
    const auto curve_key = [&] { return CurveKey{in.number(), in.number()}; };
    const auto curve = [&] { return ClipCurve{in.text(), read_list(in, "curve keys", 8, curve_key)}; };
    const auto root_key = [&] { return RootKey{in.number(), {in.vector(), in.number()}}; };
    return {read_list(in, "events", 16, event), read_list(in, "markers", 8, marker),
            read_list(in, "curves", 8, curve), read_list(in, "root keys", 20, root_key)};
}

// Joint keys. The file numbers a joint's channels 0 to 5, whatever the layout of a pose in memory.

constexpr std::array<std::size_t, 6> channel_floats = {position_float, position_float + 1, position_float + 2,
                                                       scale_float,    scale_float + 1,    scale_float + 2};

template <typename Number>
void write_table(BakedWriter& out, const KeyTable<Number>& table, std::size_t key_count) {
    out.put(table.rotation_count);
    for (const std::uint16_t target : std::span(table.rotations).first(table.rotation_count))
        out.put(static_cast<std::uint16_t>(target / joint_floats));
    out.put(table.channel_count);
    for (std::size_t i = 0; i < table.channel_count; ++i) {
        const std::size_t field = table.channels[i] % joint_floats;
        const std::size_t channel = field < scale_float ? field - position_float : field - scale_float + 3;
        out.put(
            static_cast<std::uint16_t>(table.channels[i] / joint_floats * channel_floats.size() + channel));
        out.put(table.origins[i]);
        out.put(table.steps[i]);
    }
    for (const Number number : std::span(table.rows).first(key_count * table.row_size())) out.put(number);
}

/// One of `count`, and no less than `least`, which it raises. So no track comes twice.
std::size_t read_track_number(BakedReader& in, std::size_t count, std::size_t& least) {
    const std::size_t track = in.u16();
    if (track < least) in.fail(fmt::format("track {} does not follow track {}", track, least - 1));
    if (track >= count) in.fail(fmt::format("track {} is not one of the skeleton's {}", track, count));
    least = track + 1;
    return track;
}

template <typename Number>
void read_row(BakedReader& in, std::size_t rotations, std::span<Number> row) {
    constexpr bool exact = std::is_same_v<Number, float>;
    const std::size_t start = in.offset();
    for (Number& number : row) {
        if constexpr (exact) {
            number = in.number(largest_key_value);
        } else {
            number = static_cast<std::int16_t>(in.u16());
        }
    }
    for (std::size_t i = 0; i < rotations; ++i) {
        const auto part = [&](std::size_t n) {
            return static_cast<float>(row[4 * i + n]) * (exact ? 1 : 1 / full_scale);
        };
        if (is_about_unit({part(3), part(0), part(1), part(2)})) continue;
        in.fail_at(start + 4 * i * sizeof(Number), "this rotation is not of unit length");
    }
}

template <typename Number>
KeyTable<Number> read_table(BakedReader& in, std::size_t joint_count, std::size_t key_count) {
    KeyTable<Number> table;
    std::size_t least = 0;
    table.rotations = read_list(in, "rotation tracks", 2, [&] {
        return static_cast<std::uint16_t>(read_track_number(in, joint_count, least) * joint_floats);
    });
    least = 0;
    table.channels = read_list(in, "channels", 10, [&] {
        const std::size_t track = read_track_number(in, joint_count * channel_floats.size(), least);
        table.origins.push_back(in.number(largest_key_value));
        table.steps.push_back(in.number(largest_key_value));
        return static_cast<std::uint16_t>(track / channel_floats.size() * joint_floats +
                                          channel_floats[track % channel_floats.size()]);
    });
    const std::size_t row_size = 4 * table.rotations.size() + table.channels.size();
    if (row_size == 0 || !in.has_room("keys", key_count, row_size * sizeof(Number))) return table;
    table.rows.resize(key_count * row_size);
    for (std::size_t key = 0; key < key_count; ++key)
        read_row(in, table.rotations.size(), std::span(table.rows).subspan(key * row_size, row_size));
    return table;
}

void write_keys(BakedWriter& out, const PackedKeys* keys) {
    if (keys == nullptr) return write_pose(out, {});
    write_pose(out, keys->base());
    out.put_count(keys->times.size());
    for (const float time : keys->times) out.put(time);
    write_table(out, keys->coarse, keys->times.size());
    write_table(out, keys->exact, keys->times.size());
}

std::vector<float> read_times(BakedReader& in, float duration) {
    std::vector<float> times(in.count("key times", 4));
    if (times.empty()) in.fail("a clip with joints has no key");
    for (std::size_t i = 0; i < times.size(); ++i) {
        times[i] = in.number();
        if (i == 0 ? times[i] != 0 : times[i] < times[i - 1]) in.fail("key times do not rise from zero");
    }
    if (times.size() > 1 && times.back() != duration) in.fail("the last key is not at the clip's end");
    return times;
}

void read_keys(BakedReader& in, std::size_t joint_count, Clip& clip) {
    const std::vector<JointTransform> base = read_pose(in, joint_count);
    if (base.empty()) return;
    PackedKeys keys;
    keys.times = read_times(in, clip.timing().duration);
    keys.coarse = read_table<std::int16_t>(in, joint_count, keys.times.size());
    keys.exact = read_table<float>(in, joint_count, keys.times.size());
    if (in.fault()) return;
    keys.finish(base);
    PackedKeys::give(std::move(keys), clip);
}

// Clips

void write_clip(BakedWriter& out, const Clip& clip) {
    const ClipTiming& timing = clip.timing();
    out.put(clip.name());
    out.put(timing.duration);
    out.put(static_cast<std::uint8_t>(timing.loop));
    out.put(timing.speed);
    write_tracks(out, timing.tracks);
    write_keys(out, PackedKeys::of(clip));
}

void read_clip(BakedReader& in, Model& model) {
    const std::size_t start = in.offset();
    std::string name = in.text();
    const float duration = in.number();
    const std::uint8_t loop = in.u8();
    if (loop > 1) in.fail("a flag is neither 0 nor 1");
    Result<Clip> clip =
        Clip::create_keyless(std::move(name), {duration, loop == 1, in.number(), read_tracks(in)});
    if (!clip) return in.fail_at(start, clip.errors().front().message());
    read_keys(in, model.skeleton.size(), *clip);
    model.clips.push_back(*std::move(clip));
}

// The mesh

void write_part(BakedWriter& out, const MeshPart& part) {
    out.put(part.name);
    for (const float value : part.base_colour) out.put(value);
    out.put_count(part.vertices.size());
    for (const MeshVertex& vertex : part.vertices) {
        out.put(vertex.position);
        out.put(vertex.normal);
        for (const std::uint16_t binding : vertex.bindings) out.put(binding);
        for (const float weight : vertex.weights) out.put(weight);
    }
    out.put_count(part.triangles.size());
    for (const auto& triangle : part.triangles) {
        for (const std::uint32_t corner : triangle) out.put(corner);
    }
}

void write_mesh(BakedWriter& out, const SkinnedMesh& mesh) {
    out.put_count(mesh.inverse_binds.size());
    for (std::size_t i = 0; i < mesh.inverse_binds.size(); ++i) {
        out.put(i < mesh.joints.size() ? mesh.joints[i] : static_cast<std::uint16_t>(i));
        for (const float value : mesh.inverse_binds[i].values) out.put(value);
    }
    out.put_count(mesh.parts.size());
    for (const MeshPart& part : mesh.parts) write_part(out, part);
}

template <typename Index>
Index checked_index(BakedReader& in, Index index, std::string_view item, std::size_t count) {
    if (index >= count) in.fail(fmt::format("there is no {} {}, of {}", item, index, count));
    return index;
}

MeshPart read_part(BakedReader& in, std::size_t binding_count) {
    const auto four = [&] { return std::array{in.number(), in.number(), in.number(), in.number()}; };
    const auto binding = [&] { return checked_index(in, in.u16(), "binding", binding_count); };
    MeshPart part{in.text(), four()};
    part.vertices = read_list(in, "vertices", 48, [&] {
        return MeshVertex{in.vector(), in.vector(), {binding(), binding(), binding(), binding()}, four()};
    });
    const auto corner = [&] { return checked_index(in, in.u32(), "vertex", part.vertices.size()); };
    part.triangles = read_list(in, "triangles", 12, [&] { return std::array{corner(), corner(), corner()}; });
    return part;
}

void read_mesh(BakedReader& in, Model& model) {
    if (model.mesh) in.fail("this is a second mesh");
    auto mesh = std::make_shared<SkinnedMesh>();
    mesh->inverse_binds = read_list(in, "bindings", 66, [&] {
        mesh->joints.push_back(checked_index(in, in.u16(), "joint", model.skeleton.size()));
        JointMatrix matrix;
        for (float& value : matrix.values) value = in.number();
        return matrix;
    });
    mesh->parts = read_list(in, "parts", 28, [&] { return read_part(in, mesh->joints.size()); });
    model.mesh = std::move(mesh);
}

// The whole model

/// The likely faults of a model, by name.
std::optional<Error> unfit_to_bake(const Model& model) {
    const std::size_t joint_count = model.skeleton.size();
    const auto misfit = [&](std::string place, std::size_t count) {
        return Error{"", std::move(place),
                     fmt::format("has {} joints, but the skeleton has {}", count, joint_count)};
    };
    const std::vector<JointTransform>& reference = model.reference_pose;
    if (!reference.empty() && reference.size() != joint_count)
        return misfit("reference pose", reference.size());
    for (std::size_t i = 0; i < joint_count; ++i) {
        const Joint& joint = model.skeleton.joints()[i];
        const JointTransform& posed = reference.empty() ? joint.rest : reference[i];
        const char* fault = transform_fault(joint.rest);
        if (fault == nullptr) fault = transform_fault(posed);
        if (fault == nullptr && !is_about_unit(posed.rotation))
            fault = "has a rotation that is not of unit length";
        if (fault) return Error{"", fmt::format("joint \"{}\"", joint.name), fault};
    }
    for (const Clip& clip : model.clips) {
        if (clip.joint_count() == 0 || clip.joint_count() == joint_count) continue;
        return misfit(fmt::format("clip \"{}\"", clip.name()), clip.joint_count());
    }
    return std::nullopt;
}

}  // namespace

Result<std::vector<std::byte>> bake_model(const Model& model) {
    if (std::optional<Error> fault = unfit_to_bake(model)) return *std::move(fault);
    BakedWriter out;
    out.begin_section(skeleton_tag);
    write_skeleton(out, model);
    out.end_section();
    for (const Clip& clip : model.clips) {
        out.begin_section(clip_tag);
        write_clip(out, clip);
        out.end_section();
    }
    if (model.mesh) {
        out.begin_section(mesh_tag);
        write_mesh(out, *model.mesh);
        out.end_section();
    }
    Result<std::vector<std::byte>> bytes = std::move(out).finish();
    if (!bytes) return bytes;
    // Any other fault is better found now than in the game.
    const Result<Model> loaded = read_baked_model(*bytes);
    if (!loaded) return Error{"", "model", "would not load once baked: " + loaded.errors().front().message()};
    return bytes;
}

Result<Model> read_baked_model(std::span<const std::byte> bytes, std::string_view file) {
    const Result<std::vector<BakedSection>> sections = baked_sections(bytes);
    if (!sections) return located(sections.errors(), file);
    Model model;
    bool has_skeleton = false;
    for (const BakedSection& section : *sections) {
        // Other sections are other modules'.
        if (section.tag != skeleton_tag && section.tag != clip_tag && section.tag != mesh_tag) continue;
        BakedReader in(bytes, section.begin, section.end);
        if (section.tag == skeleton_tag) {
            if (std::exchange(has_skeleton, true)) in.fail("this is a second skeleton");
            read_skeleton(in, model);
        }
        if (!has_skeleton) in.fail("this section comes before the skeleton");
        if (section.tag == clip_tag) read_clip(in, model);
        if (section.tag == mesh_tag) read_mesh(in, model);
        in.expect_end();
        if (const std::optional<Error>& fault = in.fault()) return located({*fault}, file);
    }
    if (has_skeleton) return model;
    return Error{std::string(file), fmt::format("byte {}", bytes.size()), "the file ends without a skeleton"};
}

}  // namespace lope

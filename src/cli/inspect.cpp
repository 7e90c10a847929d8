#include "inspect.hpp"

#include <lope/io/animation.hpp>
#include <lope/io/matching.hpp>
#include <lope/pose/model.hpp>
#include <lope/pose/skinning.hpp>

#include "files.hpp"
#include "names.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <filesystem>

namespace lope::cli {
namespace {

const std::vector<std::string> axis_words{"x", "y", "z", "-x", "-y", "-z"};

/// What a file holds. Clips that come raw are packed only when they are asked for.
struct Contents {
    std::string file;
    Model model;
    std::vector<RawClip> raw;
    PackSettings packing;

    std::size_t clip_count() const { return model.clips.size() + raw.size(); }
    const std::string& clip_name(std::size_t i) const {
        return raw.empty() ? model.clips[i].name() : raw[i].name;
    }

    Result<Clip> clip(std::size_t i) const {
        if (raw.empty()) return model.clips[i];
        Result<Clip> packed = Clip::create(raw[i], model.skeleton, packing);
        if (!packed) return located(packed.errors(), file);
        return packed;
    }
};

Result<Contents> import_contents(const std::string& file, const ImportSettings& options) {
    Result<Imported> imported = import_file(file, options);
    if (!imported) return imported.errors();
    print_warnings(imported.warnings());
    Contents contents{file, {}, std::move(imported->clips), imported->packing};
    contents.model.skeleton = std::move(imported->skeleton);
    contents.model.reference_pose = std::move(imported->reference_pose);
    contents.model.mesh = std::make_shared<SkinnedMesh>(std::move(imported->mesh));
    return contents;
}

Result<Contents> model_contents(const std::string& file, Result<Model> model) {
    if (!model) return model.errors();
    print_warnings(model.warnings());
    return Contents{file, *std::move(model)};
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_joints(const Model& model) {
    fmt::print("\njoint  name\n");
    std::vector<std::size_t> depths;
    for (const Joint& joint : model.skeleton.joints()) {
        const bool root = joint.parent == Joint::no_parent;
        depths.push_back(root ? 0 : depths[static_cast<std::size_t>(joint.parent)] + 1);
        fmt::print("{:5}  {:{}}{}\n", depths.size() - 1, "", 2 * depths.back(), printable(joint.name));
    }
}

void print_mesh(const SkinnedMesh& mesh) {
    fmt::print("\n part  vertices  triangles  name\n");
    for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
        const MeshPart& part = mesh.parts[i];
        fmt::print("{:5}  {:8}  {:9}  {}\n", i, part.vertices.size(), part.triangles.size(),
                   printable(part.name));
    }
}

/// Such as " (loop, 1.40 m/s, 2 events)"; nothing for a plain clip.
std::string clip_notes(const Clip& clip) {
    const ClipTiming& timing = clip.timing();
    std::string notes;
    const auto note = [&](bool holds, const std::string& text) {
        if (holds) notes += (notes.empty() ? " (" : ", ") + text;
    };
    note(timing.loop, "loop");
    note(timing.speed > 0, fmt::format("{:.2f} m/s", timing.speed));
    if (!timing.tracks.root.empty()) {
        const RootMotion& all = timing.tracks.root.back().motion;
        note(true, fmt::format("root motion {:.2f} {:.2f} {:.2f} m and {:.0f} degrees", all.translation.x(),
                               all.translation.y(), all.translation.z(), all.yaw / degree));
    }
    note(!timing.tracks.events.empty(), counted(timing.tracks.events.size(), "event"));
    note(!timing.tracks.markers.empty(), counted(timing.tracks.markers.size(), "marker"));
    note(!timing.tracks.curves.empty(), counted(timing.tracks.curves.size(), "curve"));
    note(clip.joint_count() == 0, "timing only");
    return notes.empty() ? notes : notes + ")";
}

void print_clips(const Contents& contents, const std::vector<Clip>& clips) {
    // A rotation, a position and a scale, as floats.
    constexpr std::size_t raw_joint_bytes = 40;
    const auto row = [&](const std::string& label, float seconds, std::size_t keys, std::size_t packed,
                         const std::string& name) {
        const auto if_raw = [&](std::size_t value) { return keys > 0 ? std::to_string(value) : "-"; };
        fmt::print("{:>5}  {:7.3f}  {:>6}  {:>9}  {:12}{}\n", label, seconds, if_raw(keys),
                   if_raw(keys * contents.model.skeleton.size() * raw_joint_bytes), packed, name);
    };
    fmt::print("\n clip  seconds    keys  raw bytes  packed bytes  name\n");
    float seconds = 0;
    std::size_t all_keys = 0;
    std::size_t packed = 0;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const std::size_t keys = contents.raw.empty() ? 0 : contents.raw[i].keys.size();
        row(std::to_string(i), clips[i].timing().duration, keys, clips[i].key_bytes(),
            "  " + printable(clips[i].name()) + clip_notes(clips[i]));
        seconds += clips[i].timing().duration;
        all_keys += keys;
        packed += clips[i].key_bytes();
    }
    if (clips.size() > 1) row("all", seconds, all_keys, packed, "");
}

Status print_info(const Contents& contents) {
    std::vector<Clip> clips;
    for (std::size_t i = 0; i < contents.clip_count(); ++i) {
        Result<Clip> clip = contents.clip(i);
        if (!clip) return clip.errors();
        clips.push_back(*std::move(clip));
    }
    const Model& model = contents.model;
    const bool posed = model.reference_pose.size() == model.skeleton.size() && model.skeleton.size() > 0;
    fmt::print("{}: {}, {}", contents.file, counted(model.skeleton.size(), "joint"),
               counted(clips.size(), "clip"));
    if (posed)
        fmt::print(", {:.3g} m tall", figure_height(model.skeleton, model.reference_pose, model.mesh.get()));
    fmt::print("\n");
    if (model.skeleton.size() > 0) print_joints(model);
    if (model.mesh && !model.mesh->parts.empty()) print_mesh(*model.mesh);
    if (!clips.empty()) print_clips(contents, clips);
    return success;
}

/// By its index or, failing that, its name.
Result<Clip> chosen_clip(const Contents& contents, const std::string& wanted) {
    std::size_t index = 0;
    const auto [end, fault] = std::from_chars(wanted.data(), wanted.data() + wanted.size(), index);
    if (fault == std::errc() && end == wanted.data() + wanted.size() && index < contents.clip_count()) {
        return contents.clip(index);
    }
    for (std::size_t i = 0; i < contents.clip_count(); ++i) {
        if (contents.clip_name(i) == wanted) return contents.clip(i);
    }
    return Error{contents.file, "--clip",
                 fmt::format("there is no clip \"{}\"; `lope info` lists the file's {}", wanted,
                             counted(contents.clip_count(), "clip"))};
}

Status print_pose(const Contents& contents, const std::string& clip_name, float time) {
    const Skeleton& skeleton = contents.model.skeleton;
    std::vector<JointTransform> pose = contents.model.reference_pose;
    if (!clip_name.empty() || contents.clip_count() > 0) {
        const Result<Clip> clip = chosen_clip(contents, clip_name.empty() ? "0" : clip_name);
        if (!clip) return clip.errors();
        if (clip->joint_count() == 0) {
            return Error{contents.file, "--clip", fmt::format("\"{}\" has no joint keys", clip->name())};
        }
        pose.resize(skeleton.size());
        clip->sample(time, pose);
    }
    std::vector<JointMatrix> model(skeleton.size());
    if (pose.size() < model.size()) return Error{contents.file, "clips", "there are none"};
    local_to_matrices(skeleton, pose, model);
    std::string text = "{\"joints\": [";
    for (std::size_t i = 0; i < model.size(); ++i) {
        const Vector3f at = transform_point(model[i], Vector3f::Zero());
        const std::string name = json_string(skeleton.joints()[i].name);
        if (!is_finite(at)) return Error{contents.file, "joint " + name, "its position overflows a float"};
        text += fmt::format("{}\n  {{\"name\": {}, \"position\": [{}, {}, {}]}}", i > 0 ? "," : "", name,
                            at.x(), at.y(), at.z());
    }
    fmt::print("{}\n]}}\n", text);
    return success;
}

Status bake_contents(const Contents& contents, std::optional<float> tolerance, const BakeOptions& options) {
    if (tolerance && contents.raw.empty()) {
        return Error{contents.file, "--tolerance", "is only for the clips of a BVH or glTF file"};
    }
    Model model = contents.model;
    for (const RawClip& raw : contents.raw) {
        Result<Clip> clip =
            Clip::create(raw, model.skeleton, {tolerance.value_or(contents.packing.tolerance)});
        if (!clip) return located(clip.errors(), contents.file);
        model.clips.push_back(*std::move(clip));
    }
    return bake(std::move(model), contents.file, options);
}

}  // namespace

Inspect::Inspect(CLI::App& app) {
    info_ = add_command(app, "info", "List a file's joints, mesh and clips, with their sizes");
    pose_ = add_command(app, "pose", "Print where each joint is at a time in a clip, as JSON");
    pose_->add_option("--clip", clip_, "Its index, from 0, or its name; the first by default")
        ->type_name("INDEX");
    pose_->add_option("--time", time_, "From the clip's start; 0 by default")->type_name("SECONDS");
    pose_->add_flag("--as-stored", as_stored_, "Keep the file's own units and scene space")
        ->excludes("--unit", "--up", "--forward");
    bake_ = add_command(app, "bake", "Write a model, or a matching database, as one file for the runtime");
    bake_->add_option("-o,--output", baking_.output, "The file to write, named *.lope")
        ->required()
        ->type_name("FILE");
    bake_->add_option("--tolerance", tolerance_, "How far packing may move a joint")->type_name("METRES");
    bake_->add_flag("--strip-keys", baking_.strip_keys,
                    "Keep only timing, events and root motion, for a server");
    bake_->add_flag("--strip-mesh", baking_.strip_mesh, "Leave out the mesh");
}

CLI::App* Inspect::add_command(CLI::App& app, const char* name, const char* about) {
    CLI::App* command = app.add_subcommand(name, about);
    command->add_option("FILE", file_, "A BVH, glTF, GLB, JSON or baked file")->required();
    command->add_option("--data", data_, "Where a character's model files are")->type_name("DIR");
    command->add_option("--unit", unit_, "Metres in one of the file's units")->type_name("METRES");
    command->add_option("--up", up_, "The file's axis that becomes +Y")->check(CLI::IsMember(axis_words));
    command->add_option("--forward", forward_, "The one that becomes +Z")->check(CLI::IsMember(axis_words));
    return command;
}

bool Inspect::chosen() const {
    return info_->parsed() || pose_->parsed() || bake_->parsed();
}

Status Inspect::run() const {
    std::string extension = std::filesystem::path(file_).extension().string();
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const bool character = extension == ".json";
    const bool is_model = character || extension == ".lope";
    if ((is_model && (unit_ || !up_.empty() || !forward_.empty())) || (character && as_stored_)) {
        return Error{file_, "options", "a character or baked file has its own unit and axes"};
    }
    if (!character && !data_.empty()) return Error{file_, "--data", "is only for a character file"};
    if (!std::isfinite(time_)) return Error{file_, "--time", "must be a finite number of seconds"};

    if (is_matching_description(file_)) {
        if (!bake_->parsed())
            return Error{file_, "top level", "describes a matching database; bake it first"};
        if (tolerance_) return Error{file_, "--tolerance", R"(a description has its own "tolerance")"};
        return bake_matching(file_, data_, baking_);
    }

    const auto axis = [](const std::string& word) {
        return static_cast<Axis>(std::find(axis_words.begin(), axis_words.end(), word) - axis_words.begin());
    };
    ImportSettings options{unit_.value_or(1.0F), up_.empty() ? Axis::y : axis(up_)};
    if (!forward_.empty()) options.forward = axis(forward_);
    const Result<Contents> contents =
        is_model ? model_contents(file_, load_model(file_, data_)) : import_contents(file_, options);
    if (!contents) return contents.errors();
    if (bake_->parsed()) return bake_contents(*contents, tolerance_, baking_);
    return info_->parsed() ? print_info(*contents) : print_pose(*contents, clip_, time_);
}

}  // namespace lope::cli

#pragma once

#include <lope/io/import.hpp>
#include <lope/pose/model.hpp>

#include "io/capture.hpp"
#include "io/json.hpp"

#include <filesystem>
#include <map>
#include <optional>

namespace lope {

/// A file that a "model" section names.
struct ModelFile : Imported {
    /// Of a baked file, whose raw clips have all but keys: the same clips, packed.
    std::optional<std::vector<Clip>> baked;
};

/// Whether a file is named, or begins, as a baked one does.
bool is_baked_file(const std::filesystem::path& path);
Result<Model> load_baked_file(const std::filesystem::path& path);

/// What the parts of a "model" section share as they are read. Faults go to the nodes' file.
class ModelSources {
public:
    /// `section` is the "model" itself. `warnings` may be null.
    ModelSources(const JsonNode& section, std::filesystem::path data_folder, Errors* warnings);

    /// Whether the section's unit and axes are usable.
    bool ok() const { return ok_; }

    /// The file that `node` names, read once however often it is named. Null if it is absent or at fault.
    const ModelFile* open(const JsonNode& node);
    /// The clip of `file` that `node` gives the name or index of. If it is absent, a file's only clip, or
    /// else the one named `fallback`. Null if it is at fault.
    static const RawClip* find_clip(const ModelFile& file, const JsonNode& node, const std::string& fallback);
    /// The joints that the section's "joints" names, or else the usual ones. Null if they are at fault.
    const CaptureJoints* legs(const Skeleton& skeleton);
    /// Whether takes from a file are treated as motion capture, unless a clip says otherwise.
    bool is_capture(const ModelFile& file) const;

    void warn(const Error& warning);
    /// A warning about the section itself.
    void warn(const JsonNode& node, std::string cause) { warn({"", node.path(), std::move(cause)}); }

private:
    std::filesystem::path data_folder_;
    Errors* warnings_;
    ImportSettings options_;
    std::optional<bool> capture_;
    bool ok_ = true;
    std::map<std::filesystem::path, ModelFile> files_;
    JsonNode legs_node_;
    bool legs_read_ = false;
    std::optional<CaptureJoints> legs_;
};

/// The joint that `node` names, or `name` if it is absent.
std::optional<std::size_t> read_joint_name(const JsonNode& node, std::string name, const Skeleton& skeleton);

/// A frame of a BVH take from `least` to `most`. An absent node leaves `frame` as it is.
bool read_frame(const JsonNode& node, const ModelFile& file, std::size_t least, std::size_t most,
                std::size_t& frame);

/// One entry of "clips". `model` has its skeleton and reference pose, and `file` is the one that entries take
/// their keys from unless they name another; it may be null.
std::optional<Clip> read_model_clip(const std::string& name, const JsonNode& node, const Model& model,
                                    const ModelFile* file, const PackSettings& packing,
                                    ModelSources& sources);

}  // namespace lope

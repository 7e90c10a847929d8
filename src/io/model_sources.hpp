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
    /// Each name's place in `clips`.
    std::map<std::string, std::size_t> clip_indices;
};

/// Counts the keys that a model's clips or a database's takes will have, before any is made. A short entry
/// can ask for a long clip, and any number of entries for the same one.
class KeyBudget {
public:
    /// False, with a fault at `node`, for a clip that is too large. For all of them, there is only one fault.
    bool spend(const JsonNode& node, std::uint64_t joint_keys);
    bool is_overspent() const { return spent_ > most_joint_keys_in_all; }

private:
    std::uint64_t spent_ = 0;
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
    void take_stock(ModelFile& file);

    std::filesystem::path data_folder_;
    Errors* warnings_;
    ImportSettings options_;
    std::optional<bool> capture_;
    bool ok_ = true;
    /// One that is at fault is not read again either.
    std::map<std::filesystem::path, Result<ModelFile>> files_;
    std::size_t joint_keys_ = 0;  ///< In all of them.
    JsonNode legs_node_;
    bool legs_read_ = false;
    std::optional<CaptureJoints> legs_;
};

/// The joint that `node` names, or `name` if it is absent.
std::optional<std::size_t> read_joint_name(const JsonNode& node, std::string name, const Skeleton& skeleton);

/// A frame of a BVH take from `least` to `most`. An absent node leaves `frame` as it is.
bool read_frame(const JsonNode& node, const ModelFile& file, std::size_t least, std::size_t most,
                std::size_t& frame);

/// Adds a clip to `model`, which has its skeleton and reference pose, for each name and entry of "clips".
/// False if any is at fault. `file` is the one that entries take their keys from unless they name another; it
/// may be null.
bool read_model_clips(std::span<const std::pair<std::string, JsonNode>> entries, const ModelFile* file,
                      const PackSettings& packing, ModelSources& sources, Model& model);

}  // namespace lope

#include "io/matching_reader.hpp"

#include <lope/io/animation.hpp>
#include <lope/matching/baked.hpp>

#include "io/animation_readers.hpp"
#include "io/file.hpp"
#include "io/json_writer.hpp"
#include "io/take_reader.hpp"
#include "io/track_reader.hpp"

#include <algorithm>

namespace lope {
namespace {

constexpr std::size_t most_databases = 64;

template <typename T>
Result<T> with_warnings(T value, const Errors& warnings, std::string_view file) {
    Result<T> result = std::move(value);
    for (Error& warning : located(warnings, file)) result.warn(std::move(warning));
    return result;
}

void read_features(const JsonNode& root, MatchingDescription& description) {
    read_fields(root, description.settings);
    root["hips"].read(description.hips);
    const std::vector<JsonNode> ankles =
        read_pair(root["ankles"], "names: the left joint's, then the right's");
    for (std::size_t side = 0; side < ankles.size(); ++side) ankles[side].read(description.ankles[side]);
    for (const JsonNode& item : root["joints"].items()) {
        item.required("joint");
        read_fields(item, description.joints.emplace_back());
    }
    for (const JsonNode& item : root["trajectory"].items()) {
        item.required("time");
        read_fields(item, description.trajectory.emplace_back());
    }
    for (const char* key : {"joints", "trajectory"}) {
        if (root[key].is_empty_array()) {
            root[key].fail(
                R"(is empty; leave it out for the defaults, or set "responsiveness" to ignore it)");
        }
    }
}

class DescriptionReader {
public:
    DescriptionReader(const JsonFile& file, const DatabaseSources& sources)
        : file_(file), sources_(sources) {}

    /// With no model, it has no skeleton.
    Result<MatchingDescription> read() {
        file_.check_version(1);
        const JsonNode root = file_.root();
        MatchingDescription description;
        read_features(root, description);
        const TakeList takes(root);
        // A wrong data folder should be one error, and not one for each take.
        if (!root["model"].exists() || read_own_model(root["model"])) {
            const Model* model = own_model_ ? &*own_model_ : sources_.model;
            description.takes = takes.read(model, files_ ? &*files_ : nullptr, sources_.progress);
            if (model != nullptr) {
                description.skeleton = model->skeleton;
                description.reference_pose = model->reference_pose;
                if (model->skeleton.size() == 0) root["model"].fail("has no skeleton");
            }
        }
        if (Errors errors = file_.finish(); !errors.empty()) return errors;
        return with_warnings(std::move(description), warnings_, file_.name());
    }

private:
    /// A "model" section, or the name of a JSON file that has one.
    bool read_own_model(const JsonNode& node) {
        if (std::filesystem::path named; node.is_string() && node.read(named)) {
            Result<JsonFile> other = JsonFile::load(named);
            node.fail(other.errors());
            if (!other) return false;
            model_file_ = *std::move(other);
            model_file_->check_version(1);
            model_file_->root().allow_any_key();
        }
        const JsonNode section = model_file_ ? model_file_->root().required("model") : node;
        if (section.exists()) own_model_ = read_model(section, sources_.data_folder, &warnings_);
        if (model_file_) node.fail(model_file_->finish());
        if (!own_model_) return false;
        files_.emplace(section, sources_.data_folder, &warnings_);
        return true;
    }

    const JsonFile& file_;
    const DatabaseSources& sources_;
    std::optional<JsonFile> model_file_;
    std::optional<Model> own_model_;
    std::optional<ModelSources> files_;
    Errors warnings_;
};

Result<MatchingDescription> read_description_file(const std::filesystem::path& path,
                                                  const DatabaseSources& sources) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    return DescriptionReader(*file, sources).read();
}

Error lacks_model(const std::filesystem::path& path) {
    return {path_text(path), "model", "is missing, and none was supplied"};
}

JsonValue pair_schema(const char* type, std::string_view help) {
    return array_schema(plain_schema(type)).set("minItems", 2).set("maxItems", 2).set("description", help);
}

JsonValue& set_copies_schema(JsonValue& properties) {
    const JsonValue rate = plain_schema("number").set("minimum", 0.1).set("maximum", 10);
    return properties.set("mirror", plain_schema("boolean", "Adds a copy with left and right swapped"))
        .set("rates",
             array_schema(rate).set("minItems", 1).set("description", "It goes in once at each play rate"));
}

}  // namespace

Result<std::optional<MatchingDatabase>> load_database_if_modelled(const std::filesystem::path& path,
                                                                  const DatabaseSources& sources) {
    const std::string name = path_text(path);
    if (is_baked_file(path)) {
        const Result<std::string> bytes = read_file(path);
        if (!bytes) return bytes.errors();
        const Result<MatchingDatabase> baked = read_baked_database(std::as_bytes(std::span(*bytes)), name);
        if (!baked) return baked.errors();
        return std::optional(*baked);
    }
    const auto part_of_progress = [&](float start, float share) -> MatchingProgress {
        if (!sources.progress) return {};
        return [&sources, start, share](std::string_view step, float done) {
            sources.progress(step, start + share * done);
        };
    };
    const auto description =
        read_description_file(path, {sources.model, sources.data_folder, part_of_progress(0, 0.25F)});
    if (!description) return description.errors();
    std::optional<MatchingDatabase> database;
    Errors warnings = description.warnings();
    if (description->skeleton.size() > 0) {
        const Result<MatchingDatabase> built =
            MatchingDatabase::create(*description, part_of_progress(0.25F, 0.75F));
        if (!built) return located(built.errors(), name);
        database = *built;
        warnings.insert(warnings.end(), built.warnings().begin(), built.warnings().end());
    }
    return with_warnings(std::move(database), warnings, name);
}

Result<MatchingDatabase> load_database(const std::filesystem::path& path, const DatabaseSources& sources) {
    const Result<std::optional<MatchingDatabase>> loaded = load_database_if_modelled(path, sources);
    if (!loaded) return loaded.errors();
    const std::optional<MatchingDatabase>& database = *loaded;
    if (!database) return lacks_model(path);
    return with_warnings(*database, loaded.warnings(), "");
}

Result<MatchingDescription> load_matching_description(const std::filesystem::path& path,
                                                      const DatabaseSources& sources) {
    Result<MatchingDescription> description = read_description_file(path, sources);
    if (description && description->skeleton.size() == 0) return lacks_model(path);
    return description;
}

bool is_matching_description(const std::filesystem::path& path) {
    if (lower_case_extension(path) != ".json") return false;
    if (path_text(path).ends_with(".matching.json")) return true;
    const Result<JsonFile> file = JsonFile::load(path);
    return file && file->root()["takes"].exists();
}

void read_databases(const JsonNode& node, const std::filesystem::path& data_folder, bool model_is_optional,
                    std::optional<Model>& model, Errors& warnings) {
    std::vector<std::pair<std::string, JsonNode>> entries = node.members(most_databases);
    // The first may give the model, and a formatter may put the keys in any order.
    std::ranges::sort(entries, {}, &std::pair<std::string, JsonNode>::first);
    for (const auto& [name, entry] : entries) {
        std::filesystem::path path;
        if (!entry.read(path)) continue;
        const auto loaded = load_database_if_modelled(path, {model ? &*model : nullptr, data_folder});
        entry.fail(loaded.errors());
        warnings.insert(warnings.end(), loaded.warnings().begin(), loaded.warnings().end());
        if (!loaded) continue;
        const std::optional<MatchingDatabase>& database = *loaded;
        if (!database) {
            if (!model_is_optional) entry.fail({lacks_model(path)});
            continue;
        }
        if (!model)
            model = Model{database->skeleton(),
                          {database->reference_pose().begin(), database->reference_pose().end()}};
        const bool is_keyless =
            !model->clips.empty() &&
            std::ranges::all_of(model->clips, [](const Clip& clip) { return clip.joint_count() == 0; });
        const Status attached = attach(*model, name, is_keyless ? database->without_keys() : *database);
        if (!attached) entry.fail(attached.errors()[0].cause);
    }
}

std::string matching_schema() {
    const JsonValue labels = JsonValue::object({
        {"frames", pair_schema("integer", "The first and the last, in a BVH file")},
        {"seconds", pair_schema("number", "The first and the last")},
        {"tags", array_schema(plain_schema("string").set("minLength", 1))},
        {"bias", plain_schema("number", "Added to the cost; below zero favours")
                     .set("minimum", -1000)
                     .set("maximum", 1000)},
    });
    const JsonValue range =
        JsonValue(labels).set("exclude", plain_schema("boolean", "Never chosen or played into"));
    JsonValue take = labels;
    set_copies_schema(take)
        .set("file", plain_schema("string", "A BVH, glTF, GLB or baked file"))
        .set("clip", JsonValue::object(
                         {{"type", JsonValue::array({"string", "integer"})},
                          {"description", "One of the file's clips, or with no file one of the model's"}}))
        .set("ranges", array_schema(object_schema(range)));
    JsonValue top = field_schemas(MatchingSettings::fields());
    set_copies_schema(top)
        .set("model", JsonValue::object({{"type", JsonValue::array({"object", "string"})},
                                         {"description", "A model section, or a JSON file that has one"}}))
        .set("ankles", pair_schema("string", "The left joint, then the right"))
        .set("hips", plain_schema("string", "The joint that the root follows"))
        .set("joints",
             array_schema(object_schema(field_schemas(JointFeature::fields()), {"joint"})).set("minItems", 1))
        .set("trajectory", array_schema(object_schema(field_schemas(TrajectoryFeature::fields()), {"time"}))
                               .set("minItems", 1))
        .set("takes", array_schema(object_schema(take)).set("minItems", 1));
    return file_schema("Lope matching database", 1, top, {"takes"}).text();
}

}  // namespace lope

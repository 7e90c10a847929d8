#include <lope/io/file.hpp>
#include <lope/io/reload.hpp>

#include "core/field_values.hpp"
#include "io/file.hpp"
#include "io/json.hpp"
#include "io/json_edit.hpp"

#include <algorithm>

namespace lope {
namespace {

struct JsonEdit {
    std::vector<std::string> keys;
    JsonValue value;
};

/// A file as it stands, and what is to change in it.
struct EditedFile {
    std::filesystem::path path;
    std::string text;
    JsonFile json;
    std::vector<JsonEdit> edits;

    static Result<EditedFile> open(const std::filesystem::path& path) {
        const Result<std::string> text = read_file(path, JsonLimits().bytes);
        if (!text) return text.errors();
        const Result<JsonFile> json = JsonFile::parse(*text, path);
        if (!json) return json.errors();
        json->check_version(1);
        json->root().allow_any_key();
        if (!json->ok()) return json->finish();
        return EditedFile{path, *text, *json};
    }

    /// To the text alone.
    Status apply() {
        using std::filesystem::perms;
        // Replacing it would work, but whoever made it read-only, such as version control, meant otherwise.
        std::error_code ignored;
        const perms allowed = std::filesystem::status(path, ignored).permissions();
        if ((allowed & (perms::owner_write | perms::group_write | perms::others_write)) == perms::none)
            return Error{path_text(path), "cannot write", "it is read-only"};
        for (const JsonEdit& edit : edits) {
            if (set_member(text, edit.keys, edit.value)) continue;
            std::string place;
            for (const std::string& key : edit.keys) place += (place.empty() ? "" : ".") + key;
            return Error{path_text(path), place, "cannot be set, since what should hold it is not an object"};
        }
        return success;
    }
};

void add_changed_fields(const FieldTable& table, const void* before, const void* after,
                        const std::vector<std::string>& outer, std::vector<JsonEdit>& edits) {
    for (const Field& field : table.fields) {
        std::vector<std::string> keys = outer;
        keys.push_back(field_key(field));
        if (field.record) {
            add_changed_fields(field.record(), element(field, before), element(field, after), keys, edits);
        } else if (JsonValue value = write_field(field, after);
                   value.plain() != write_field(field, before).plain()) {
            edits.push_back({std::move(keys), std::move(value)});
        }
    }
}

std::optional<float> plain_motion_value(const Character& character, const std::string& name) {
    const CharacterDescription& parts = character.description();
    for (const std::vector<MotionValue>* list :
         {&parts.motion_data, &parts.graph.description().motion_data}) {
        const auto found = std::ranges::find(*list, name, &MotionValue::name);
        if (found != list->end()) return found->value;
    }
    return std::nullopt;
}

Result<EditedFile> open_graph_of(const EditedFile& character) {
    std::filesystem::path named;
    if (character.json.root()["graph"].read(named)) return EditedFile::open(named);
    return Error{path_text(character.path), "graph", "is not the name of a file"};
}

}  // namespace

Status save_edits(const std::filesystem::path& path, const Character& loaded, const Character& edited) {
    Result<EditedFile> own = EditedFile::open(path);
    if (!own) return own.errors();
    add_changed_fields(ControllerSettings::fields(), &loaded.description().controller,
                       &edited.description().controller, {"controller"}, own->edits);
    std::vector<JsonEdit> graph_edits;
    for (const MotionValue& entry : edited.description().graph.description().motion_data) {
        const float value = *plain_motion_value(edited, entry.name);
        if (plain_motion_value(loaded, entry.name) == value) continue;
        const bool is_own = own->json.root()["motion_data"][entry.name].exists();
        (is_own ? own->edits : graph_edits).push_back({{"motion_data", entry.name}, value});
    }

    std::vector<EditedFile> files;
    if (!own->edits.empty()) files.push_back(*own);
    if (!graph_edits.empty()) {
        const Result<EditedFile> graph = open_graph_of(*own);
        if (!graph) return graph.errors();
        files.emplace_back(*graph).edits = std::move(graph_edits);
    }
    for (EditedFile& file : files) {
        if (Status applied = file.apply(); !applied) return applied;
    }
    for (const EditedFile& file : files) {
        if (Status written = write_file(file.path, file.text); !written) return written;
    }
    return success;
}

}  // namespace lope

#include "reference_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace lope::cli {
namespace {

const void* member_of(const void* object, const Field& field) {
    return static_cast<const std::byte*>(object) + field.offset;
}

std::string heading_link(std::string_view label, std::string_view title) {
    std::string anchor;
    for (const char letter : title) {
        if (letter == '`') continue;
        anchor += letter == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return fmt::format("[{}](#{})", label, anchor);
}

/// The values in which `fields` of `object` differ from the entry's own. They are the entry's fields, in
/// order.
std::string changed_defaults(std::span<const Field> fields, const void* object, const ReferenceEntry& entry) {
    const Record usual(*entry.table);
    std::string text;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const Field& own = entry.table->fields[i];
        const std::string value = value_text(own, member_of(object, fields[i]), entry.spelling);
        if (value == value_text(own, member_of(usual.data(), own), entry.spelling)) continue;
        text += fmt::format("{}`{}` {}", text.empty() ? "" : ", ", key_text(own, entry.spelling), value);
    }
    return text;
}

bool ends_with_fields(const FieldTable& table, const FieldTable& tail) {
    const auto is_same = [](const Field& a, const Field& b) {
        return std::string_view(a.name) == b.name && std::string_view(a.info.help) == b.info.help;
    };
    return &table != &tail && table.fields.size() >= tail.fields.size() &&
           std::ranges::equal(table.fields.last(tail.fields.size()), tail.fields, is_same);
}

class ReferenceWriter {
public:
    explicit ReferenceWriter(std::span<const ReferenceChapter> chapters) : chapters_(chapters) {}

    Result<std::string> write() {
        text_ = "| Chapter | Holds |\n|---|---|\n";
        for (const ReferenceChapter& chapter : chapters_) {
            std::string links;
            for (const ReferenceEntry& entry : chapter.entries)
                links += (links.empty() ? "" : ", ") + heading_link(entry.label, entry.title);
            text_ += fmt::format("| {} | {} |\n", heading_link(chapter.title, chapter.title), links);
        }
        for (const ReferenceChapter& chapter : chapters_) {
            text_ += fmt::format("\n## {}\n\n{}\n", chapter.title, chapter.text);
            for (const ReferenceEntry& entry : chapter.entries) write_entry(entry);
        }
        if (!errors_.empty()) return errors_;
        return text_;
    }

private:
    template <typename Test>
    const ReferenceEntry* find_entry(const Test& test) const {
        for (const ReferenceChapter& chapter : chapters_) {
            const auto found = std::ranges::find_if(chapter.entries, test);
            if (found != chapter.entries.end()) return &*found;
        }
        return nullptr;
    }

    void write_entry(const ReferenceEntry& entry) {
        text_ += fmt::format("\n### {}\n\n{}\n", entry.title, entry.text);
        const Record defaults(*entry.table);
        const ReferenceEntry* mixed = find_entry([&](const ReferenceEntry& other) {
            return other.is_mixed_in && ends_with_fields(*entry.table, *other.table);
        });
        const std::span<const Field> all = entry.table->fields;
        const std::size_t own = all.size() - (mixed ? mixed->table->fields.size() : 0);
        if (own > 0)
            text_ += "\n| Key | Type | Unit | Range | Default | Meaning |\n|---|---|---|---|---|---|\n";
        for (const Field& field : all.first(own)) write_row(entry, field, defaults.data(), "");
        if (!mixed) return;
        const std::string changed = changed_defaults(all.subspan(own), defaults.data(), *mixed);
        text_ += fmt::format("\nIt has the {}{}{}.\n", heading_link(mixed->label, mixed->title),
                             changed.empty() ? "" : ", with ", changed);
    }

    /// A record that has no entry of its own gets a row for each of its fields as well.
    void write_row(const ReferenceEntry& entry, const Field& field, const void* object,
                   const std::string& path) {
        const std::string key = path + key_text(field, entry.spelling);
        if (*field.info.help == '\0') errors_.push_back({"", entry.title + ": " + key, "has no help"});
        const void* value = member_of(object, field);
        const FieldTable* record = field.record ? &field.record() : nullptr;
        const ReferenceEntry* linked =
            find_entry([&](const ReferenceEntry& other) { return other.table == record; });

        std::string type = record ? "object" : type_text(field);
        std::string usual = value_text(field, value, entry.spelling);
        if (record != nullptr && linked != nullptr) {
            type = heading_link(linked->label, linked->title);
            usual = changed_defaults(record->fields, value, *linked);
        }
        if (field.count > 1) type = fmt::format("{} × {}", field.count, type);
        text_ +=
            fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", key, type, unit_text(field, entry.spelling),
                        range_text(field, entry.spelling), usual, field.info.help);
        if (record == nullptr || linked != nullptr) return;
        for (const Field& inner : record->fields)
            write_row(entry, inner, value, key + (field.count > 1 ? "[]." : "."));
    }

    std::span<const ReferenceChapter> chapters_;
    std::string text_;
    Errors errors_;
};

}  // namespace

Result<std::string> reference_page(std::span<const ReferenceChapter> chapters) {
    return ReferenceWriter(chapters).write();
}

}  // namespace lope::cli

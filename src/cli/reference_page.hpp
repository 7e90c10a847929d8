#pragma once

#include "field_text.hpp"

#include <vector>

namespace lope::cli {

/// A struct that the reference describes. Wherever another holds one, it links here.
struct ReferenceEntry {
    std::string title;
    /// What the chapter's list calls it.
    std::string label;
    std::string text;
    const FieldTable* table = nullptr;
    Spelling spelling = Spelling::file;
    /// Its fields also stand among those of other structs, which then link here for them.
    bool is_mixed_in = false;
};

struct ReferenceChapter {
    std::string title;
    std::string text;
    std::vector<ReferenceEntry> entries;
};

/// The chapters as Markdown, with a list of their entries first. A field that has no help is a fault.
Result<std::string> reference_page(std::span<const ReferenceChapter> chapters);

}  // namespace lope::cli

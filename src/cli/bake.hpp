#pragma once

#include <lope/core/error.hpp>
#include <lope/pose/model.hpp>

#include <string>

namespace lope::cli {

struct BakeOptions {
    std::string output;
    /// It drops the mesh too, which is of no use without poses.
    bool strip_keys = false;
    bool strip_mesh = false;
};

/// Writes the model, which came from the file `source`, whole or not at all.
Status bake(Model model, const std::string& source, const BakeOptions& options);

/// Builds the database that `source` describes, writes it, and says what it does not cover.
Status bake_matching(const std::string& source, const std::string& data_folder, const BakeOptions& options);

}  // namespace lope::cli

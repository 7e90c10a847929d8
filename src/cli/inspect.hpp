#pragma once

#include <lope/core/error.hpp>
#include <lope/io/import.hpp>

#include "bake.hpp"

#include <optional>
#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace lope::cli {

/// The subcommands `info` and `pose`, which show what Lope makes of a file, and `bake`, which saves it.
class Inspect {
public:
    /// Adds them to `app`, which fills this object as it parses.
    explicit Inspect(CLI::App& app);

    /// Whether the command line named one of them.
    bool chosen() const;
    Status run() const;

private:
    CLI::App* add_command(CLI::App& app, const char* name, const char* about);

    CLI::App* info_ = nullptr;
    CLI::App* pose_ = nullptr;
    CLI::App* bake_ = nullptr;
    BakeOptions baking_;
    std::optional<float> tolerance_;
    std::string file_;
    std::string data_;
    std::optional<float> unit_;
    std::string up_;
    std::string forward_;
    std::string clip_;
    float time_ = 0;
    bool as_stored_ = false;
};

}  // namespace lope::cli

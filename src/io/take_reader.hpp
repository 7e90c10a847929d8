#pragma once

#include <lope/matching/description.hpp>

#include "io/model_sources.hpp"

namespace lope {

/// A description's "takes", with the "mirror" and "rates" that it gives for all of them.
struct TakeList {
    explicit TakeList(const JsonNode& root);

    /// With no `model`, only their keys and their types are checked. `files` is null if the description has
    /// no "model" to say what units they are in.
    std::vector<MatchingTake> read(const Model* model, ModelSources* files,
                                   const MatchingProgress& progress) const;

    MatchingTake usual;
    std::vector<JsonNode> nodes;
};

}  // namespace lope

#pragma once

#include <lope/matching/description.hpp>

#include "io/model_sources.hpp"

namespace lope {

/// Reads "mirror" and "rates", which a description gives for all of its takes, and each may give for itself.
void read_take_copies(const JsonNode& node, MatchingTake& take);

/// One of a description's "takes", over the defaults in `take`. With no `model`, only its keys and their
/// types are checked. `files` is null if the description has no "model" to say what units they are in.
void read_take(const JsonNode& node, const Model* model, ModelSources* files, MatchingTake& take);

}  // namespace lope

#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/pose/model.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

// docs/layouts.md gives the format.
namespace lope {

/// The model as one file's bytes, which are the same on every machine. It refuses a model whose reference
/// pose, clips or mesh do not fit its skeleton.
LOPE_API Result<std::vector<std::byte>> bake_model(const Model& model);

/// The model that was baked, bit for bit. It keeps no pointer into `bytes`, which need no alignment and no
/// trust. An error gives `file`, the byte and the cause.
LOPE_API Result<Model> read_baked_model(std::span<const std::byte> bytes, std::string_view file = {});

}  // namespace lope

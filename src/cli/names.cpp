#include "names.hpp"

#include <lope/core/error.hpp>

#include <nlohmann/json.hpp>

namespace lope::cli {

std::string json_string(std::string_view name) {
    return nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string printable(std::string_view name) {
    return Error{.cause = std::string(name)}.message();
}

}  // namespace lope::cli

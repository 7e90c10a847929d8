#include <lope/io/level.hpp>

#include "io/file.hpp"
#include "io/polygon.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace lope {
namespace {

/// At worst, cutting up a concave face takes time with the square of its corners.
constexpr std::size_t most_face_corners = 1024;

/// Why a statement was refused, or nothing.
using ObjFault = std::optional<std::string>;

std::string explain_bad_coordinate(std::string_view word) {
    const std::string comma = decimal_comma_fault(word);
    return comma.empty() ? quote_word(word) + " is not a finite number" : comma;
}

/// Of a corner: `v`, `v/vt`, `v//vn` or `v/vt/vn`. It takes `3.0` for `3`.
std::optional<std::int32_t> corner_index(std::string_view word) {
    if (word.find_first_not_of("0123456789-/.") != std::string_view::npos) return std::nullopt;
    const std::string_view digits = word.substr(0, word.find('/'));
    std::int32_t index = 0;
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    const std::string_view fraction = digits.substr(static_cast<std::size_t>(end - digits.data()));
    const bool whole = fraction.empty() ||
                       (fraction[0] == '.' && fraction.find_first_not_of('0', 1) == std::string_view::npos);
    return fault == std::errc() && whole ? std::optional(index) : std::nullopt;
}

/// Statements that say nothing about where surfaces are go unread, so any lower-case name will do. Anything
/// else may be a damaged vertex, and skipping that would shift every later index.
bool is_obj_keyword(std::string_view word) {
    return word == "curv2" ||
           std::all_of(word.begin(), word.end(), [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
}

class ObjReader {
public:
    ObjReader(std::string_view text, std::string_view name) : lines_(text), name_(name) {}

    Result<TriangleMesh> read() {
        while (const std::optional<std::string_view> statement = next_statement()) {
            if (const ObjFault fault = read_statement(*statement)) return error_at(line_, *fault);
            if (mesh_.vertices.size() + corners_.size() > most_level_elements)
                return error_at(
                    line_, fmt::format("the file has over {} vertices and indices", most_level_elements));
        }
        if (faces_.empty()) {
            return Error{name_, "faces", fmt::format("none, with {} vertices", mesh_.vertices.size())};
        }
        return triangulate();
    }

private:
    struct Face {
        std::size_t first = 0;  ///< In `corners_`.
        std::size_t count = 0;
        std::size_t line = 0;
    };

    Error error_at(std::size_t line, std::string cause) const {
        return {name_, fmt::format("line {}", line), std::move(cause)};
    }

    /// Without its comment, and joined across the lines that end in a backslash.
    std::optional<std::string_view> next_statement() {
        joined_.clear();
        line_ = lines_.number() + 1;
        while (const std::optional<std::string_view> line = lines_.next()) {
            std::string_view text = line->substr(0, line->find('#'));
            text = text.substr(0, text.find_last_not_of(" \t") + 1);
            if (!text.ends_with('\\')) return joined_.empty() ? text : joined_.append(text);
            joined_.append(text).back() = ' ';
        }
        if (joined_.empty()) return std::nullopt;
        return joined_;
    }

    ObjFault read_statement(std::string_view rest) {
        const std::string_view keyword = take_word(rest);
        if (keyword == "v") return read_vertex(rest);
        if (keyword == "f") return read_face(rest);
        if (keyword == "surf") return "free-form surfaces are not supported; export polygons";
        if (!is_obj_keyword(keyword)) return quote_word(keyword) + " is not an OBJ statement";
        return std::nullopt;
    }

    /// After the position come an optional weight, which only curves use, and an optional colour.
    ObjFault read_vertex(std::string_view rest) {
        std::array<float, 3> position{};
        std::size_t count = 0;
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++count) {
            const std::optional<double> number = parse_number(word);
            if (!number) return explain_bad_coordinate(word);
            if (count < position.size()) position[count] = static_cast<float>(*number);
        }
        if (count != 3 && count != 4 && count != 6 && count != 7) {
            return fmt::format("a vertex has 3 numbers, or 4, 6 or 7 with a weight or colour, not {}", count);
        }
        mesh_.vertices.emplace_back(position[0], position[1], position[2]);
        return std::nullopt;
    }

    ObjFault read_face(std::string_view rest) {
        const std::size_t first = corners_.size();
        std::size_t count = 0;
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
            if (++count > most_face_corners) continue;
            if (ObjFault fault = read_corner(word)) return fault;
        }
        if (count < 3 || count > most_face_corners) {
            return fmt::format("a face has 3 to {} corners, not {}", most_face_corners, count);
        }
        faces_.push_back({first, count, line_});
        return std::nullopt;
    }

    ObjFault read_corner(std::string_view word) {
        const std::optional<std::int32_t> given = corner_index(word);
        if (!given) return quote_word(word) + " is not a vertex index";
        const std::int32_t index = *given;
        if (index == 0) return "vertex indices count from 1, not 0";
        const auto known = static_cast<std::int64_t>(mesh_.vertices.size());
        if (index < -known) return fmt::format("index {} reaches back past the {} vertices", index, known);
        corners_.push_back(static_cast<std::uint32_t>(index < 0 ? known + index : index - 1));
        return std::nullopt;
    }

    /// Left until the end, since a face may come before its vertices.
    Result<TriangleMesh> triangulate() {
        std::optional<std::size_t> crossed;
        for (const Face& face : faces_) {
            const auto corners = std::span(corners_).subspan(face.first, face.count);
            const std::size_t last = *std::max_element(corners.begin(), corners.end());
            if (last >= mesh_.vertices.size()) {
                return error_at(face.line, fmt::format("index {} is beyond the file's {} vertices", last + 1,
                                                       mesh_.vertices.size()));
            }
            if (!add_polygon(mesh_, corners) && !crossed) crossed = face.line;
        }
        Result<TriangleMesh> result(std::move(mesh_));
        if (crossed) result.warn(error_at(*crossed, "the face crosses itself, so its triangles overlap"));
        return result;
    }

    Lines lines_;
    std::string name_;
    std::size_t line_ = 0;  ///< Where the current statement starts.
    std::string joined_;
    TriangleMesh mesh_;
    std::vector<std::uint32_t> corners_;
    std::vector<Face> faces_;
};

}  // namespace

Result<TriangleMesh> parse_obj(std::string_view text, std::string_view file) {
    const Result<std::string_view> plain = plain_text(text, file);
    if (!plain) return plain.errors();
    return ObjReader(*plain, file).read();
}

}  // namespace lope

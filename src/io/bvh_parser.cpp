#include "io/bvh_parser.hpp"

#include "io/importers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace lope {
namespace {

// Beyond this, a float no longer tells one frame's time from the next.
constexpr std::size_t most_bvh_frames = std::size_t{1} << 22U;
constexpr std::size_t most_bvh_channels = 9;

/// `keyword` is in lower case.
bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(),
                      [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

std::string_view without_blanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<BvhChannel> channel_named(std::string_view word, std::size_t joint) {
    constexpr const char* axes[] = {"x", "y", "z"};
    constexpr const char* kinds[] = {"position", "rotation", "scale"};
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_keyword(word.substr(0, 1), axes[axis])) continue;
        for (const auto kind : {BvhChannel::position, BvhChannel::rotation, BvhChannel::scale}) {
            if (is_keyword(word.substr(1), kinds[kind])) return BvhChannel{joint, kind, axis};
        }
    }
    return std::nullopt;
}

/// Each step returns false at the first fault, which it leaves in `fault`.
class BvhParser {
public:
    explicit BvhParser(std::string_view text) : lines_(text) {}

    BvhContents contents;
    Error fault;

    bool parse() { return keyword("hierarchy", "HIERARCHY") && hierarchy() && motion_header() && rows(); }

private:
    /// A joint whose closing brace is still to come.
    struct OpenJoint {
        std::size_t index = 0;
        bool end_site = false;
        bool has_offset = false;
        bool has_channels = false;
    };

    std::string place() const { return fmt::format("line {}", std::max<std::size_t>(lines_.number(), 1)); }

    bool refuse(std::string cause) {
        fault = {"", place(), std::move(cause)};
        return false;
    }

    bool expected(std::string_view what, std::string_view found) {
        if (found.empty()) return refuse(fmt::format("expected {}, found the end of the file", what));
        const std::string comma = decimal_comma_fault(found);
        if (!comma.empty()) return refuse(fmt::format("expected {}, but {}", what, comma));
        return refuse(fmt::format("expected {}, found {}", what, quote_word(found)));
    }

    /// Moves to the next text on this line or a later one, if there is any.
    bool skip_blanks() {
        for (line_ = without_blanks(line_); line_.empty();) {
            const std::optional<std::string_view> next = lines_.next();
            if (!next) return false;
            line_ = without_blanks(*next);
        }
        return true;
    }

    /// A word, a brace or a colon. Empty at the end of the file.
    std::string_view token() {
        if (!skip_blanks()) return {};
        const std::size_t size = std::max<std::size_t>(line_.find_first_of(" \t\f\v{}:"), 1);
        const std::string_view word = line_.substr(0, size);
        line_.remove_prefix(word.size());
        return word;
    }

    bool keyword(std::string_view lower_case, std::string_view what) {
        const std::string_view word = token();
        return is_keyword(word, lower_case) || expected(what, word);
    }

    /// Writers differ on the colons of the motion header.
    void skip_colon() {
        if (skip_blanks() && line_.front() == ':') line_.remove_prefix(1);
    }

    bool number(double& out, std::string_view what) {
        const std::string_view word = token();
        const std::optional<double> value = parse_number(word);
        out = value.value_or(0);
        return value.has_value() || expected(what, word);
    }

    bool count(std::size_t& out, std::size_t most, std::string_view what) {
        const std::string_view word = token();
        const double value = parse_number(word).value_or(-1);
        if (value < 0 || value > static_cast<double>(most) || value != std::floor(value)) {
            return expected(fmt::format("a number of {} from 0 to {}", what, most), word);
        }
        out = static_cast<std::size_t>(value);
        return true;
    }

    /// The rest of the line, up to a brace: names may hold spaces and colons.
    std::string_view name() {
        const std::string_view text = line_.substr(0, line_.find('{'));
        line_.remove_prefix(text.size());
        return without_blanks(text);
    }

    bool open_joint(const std::string& wanted, bool end_site) {
        if (wanted.empty()) return refuse("a joint has no name");
        if (wanted.size() > most_name_bytes)
            return refuse(fmt::format("a joint's name has over {} bytes", most_name_bytes));
        if (contents.joints.size() == Skeleton::capacity) {
            return refuse(fmt::format("there are over {} joints, End Sites included", Skeleton::capacity));
        }
        std::string unique = names_.take(wanted);
        if (unique != wanted && !end_site) {
            contents.warnings.push_back(
                {"", place(),
                 fmt::format(R"(another joint is named "{}", so this is "{}")", wanted, unique)});
        }
        const int parent = open_.empty() ? Joint::no_parent : static_cast<int>(open_.back().index);
        open_.push_back({contents.joints.size(), end_site});
        contents.joints.push_back({std::move(unique), parent});
        return keyword("{", "\"{\"");
    }

    bool offset() {
        open_.back().has_offset = true;
        for (int axis = 0; axis < 3; ++axis) {
            double value = 0;
            if (!number(value, "three numbers after OFFSET")) return false;
            contents.joints[open_.back().index].rest.position[axis] = static_cast<float>(value);
        }
        return true;
    }

    bool channels() {
        open_.back().has_channels = true;
        std::size_t size = 0;
        if (!count(size, most_bvh_channels, "channels")) return false;
        const std::size_t first = contents.channels.size();
        for (std::size_t i = 0; i < size; ++i) {
            const std::string_view word = token();
            const std::optional<BvhChannel> channel = channel_named(word, open_.back().index);
            if (!channel) return expected("a channel such as Xposition or Zrotation", word);
            // An axis may turn twice, as in ZXZ, but two positions for it would contradict each other.
            for (const BvhChannel& earlier : std::span(contents.channels).subspan(first)) {
                const bool same = earlier.kind == channel->kind && earlier.axis == channel->axis;
                if (same && earlier.kind != BvhChannel::rotation) {
                    return refuse(fmt::format("{} is listed twice", word));
                }
            }
            contents.channels.push_back(*channel);
        }
        return true;
    }

    bool joint_entry(std::string_view word) {
        const OpenJoint joint = open_.back();
        const std::string owner = contents.joints[joint.index].name;
        if (!joint.has_offset && is_keyword(word, "offset")) return offset();
        if (!joint.has_channels && is_keyword(word, "channels")) return channels();
        if (!joint.has_offset) return expected(fmt::format("the OFFSET of \"{}\"", owner), word);
        if (is_keyword(word, "joint")) return open_joint(utf8_text(name()), false);
        if (is_keyword(word, "end") || is_keyword(word, "endsite")) {
            name();  // "Site", or whatever the writer calls it.
            return open_joint(owner + "_End", true);
        }
        if (word != "}") {
            return expected(
                fmt::format(R"({}the "}}" of "{}")", joint.end_site ? "" : "JOINT, End Site or ", owner),
                word);
        }
        open_.pop_back();
        return true;
    }

    bool hierarchy() {
        for (;;) {
            const std::string_view word = token();
            if (!open_.empty()) {
                if (!joint_entry(word)) return false;
            } else if (is_keyword(word, "root")) {
                if (!open_joint(utf8_text(name()), false)) return false;
            } else if (contents.joints.empty()) {
                return expected("ROOT", word);
            } else {
                return is_keyword(word, "motion") || expected("MOTION", word);
            }
        }
    }

    bool motion_header() {
        if (!keyword("frames", "\"Frames:\"")) return false;
        skip_colon();
        const std::size_t most = std::min(most_bvh_frames, most_joint_keys / contents.joints.size());
        if (!count(contents.frame_count, most, "frames")) return false;
        if (!keyword("frame", "\"Frame Time:\"") || !keyword("time", "\"Frame Time:\"")) return false;
        skip_colon();
        if (!number(contents.frame_time, "the frame time in seconds")) return false;
        if (contents.frame_count > 1 && !(contents.frame_time >= 1e-6 && contents.frame_time <= 1e3)) {
            return refuse(
                fmt::format("expected a frame time from 1e-6 to 1000 s, found {}", contents.frame_time));
        }
        return true;
    }

    bool row(std::size_t frame) {
        std::size_t found = 0;
        for (std::string_view word = take_word(line_); !word.empty(); word = take_word(line_), ++found) {
            const std::optional<double> value = parse_number(word);
            if (!value)
                return expected(fmt::format("a number in column {} of frame {}", found + 1, frame), word);
            if (found < contents.channels.size()) contents.values.push_back(static_cast<float>(*value));
        }
        return found == contents.channels.size() ||
               refuse(fmt::format("expected {} numbers in frame {}, found {}", contents.channels.size(),
                                  frame, found));
    }

    bool rows() {
        // With no channels a row is a blank line, so nothing bears the count out. Every frame is the rest
        // pose, and the first and the last say as much as all.
        if (contents.channels.empty() && contents.frame_count > 2) {
            contents.frame_time *= static_cast<double>(contents.frame_count - 1);
            contents.frame_count = 2;
        }
        for (std::size_t frame = 0; frame < contents.frame_count && !contents.channels.empty(); ++frame) {
            if (!skip_blanks()) {
                return refuse(fmt::format("expected {} frames, found the end of the file after {}",
                                          contents.frame_count, frame));
            }
            if (!row(frame)) return false;
        }
        if (!skip_blanks()) return true;
        Error warning{"", place()};
        std::size_t surplus = 0;
        for (; skip_blanks(); line_ = {}) ++surplus;
        warning.cause = fmt::format(R"("Frames:" declares {} rows, but there are {}; the surplus is ignored)",
                                    contents.frame_count, contents.frame_count + surplus);
        contents.warnings.push_back(std::move(warning));
        return true;
    }

    Lines lines_;
    /// What is left of the current line.
    std::string_view line_;
    std::vector<OpenJoint> open_;
    UniqueNames names_;
};

}  // namespace

Result<BvhContents> parse_bvh_syntax(std::string_view text) {
    BvhParser parser(text);
    if (!parser.parse()) return std::move(parser.fault);
    return std::move(parser.contents);
}

}  // namespace lope

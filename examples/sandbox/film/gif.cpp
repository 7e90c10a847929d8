#include "film/gif.hpp"

#include "film/palette.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

/// The index that leaves a pixel as the last frame had it.
constexpr std::uint8_t unchanged = 255;
constexpr std::uint16_t clear_code = 256;
constexpr std::uint16_t end_code = 257;
constexpr std::size_t most_codes = 4096;

void put_bytes(std::string& out, std::initializer_list<unsigned> bytes) {
    for (const unsigned byte : bytes) out += static_cast<char>(byte);
}

void put_words(std::string& out, std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words)
        out += {static_cast<char>(word & 0xFFU), static_cast<char>(word >> 8U)};
}

/// What a viewer has on its screen, and which indices would do for each pixel of the next frame.
class Viewer {
public:
    Viewer(const Palette& palette, std::size_t size, int tolerance)
        : palette_(palette), colours_(palette.colours()), allowed_(9 * tolerance * tolerance), cells_(size) {}

    void aim_at(const Image& frame) {
        for (std::size_t at = 0; at < cells_.size(); ++at) {
            Cell& cell = cells_[at];
            const Pixel& colour = frame.pixels[at];
            cell.still = cell.shown != unchanged && colour_error(colour, cell.wanted) <= allowed_ / 8;
            if (cell.still) continue;
            cell.wanted = colour;
            cell.best = palette_.find(colour);
        }
    }

    std::size_t size() const { return cells_.size(); }
    std::uint8_t best(std::size_t at) const {
        const Cell& cell = cells_[at];
        return cell.still || cell.best == cell.shown ? unchanged : cell.best;
    }

    /// Negative if the index will not do.
    int error(std::size_t at, std::uint8_t index) const {
        const Cell& cell = cells_[at];
        if (index == unchanged) index = cell.shown;
        if (cell.still) return index == cell.shown ? 0 : -1;
        if (index == cell.best) return 0;
        if (index == unchanged) return -1;
        const int gap = colour_error(colours_[index], cell.wanted);
        return gap <= allowed_ ? gap : -1;
    }

    void show(std::size_t at, std::uint8_t index) {
        if (index != unchanged) cells_[at].shown = index;
    }

private:
    struct Cell {
        /// Its true colour, when that last changed.
        Pixel wanted{};
        std::uint8_t best = 0;
        std::uint8_t shown = unchanged;
        bool still = false;
    };

    const Palette& palette_;
    std::span<const Pixel> colours_;
    int allowed_;
    std::vector<Cell> cells_;
};

/// LZW for one frame. Each code is the longest known run that will do, which need not be the true pixels.
class RunCoder {
public:
    explicit RunCoder(Viewer& viewer) : viewer_(viewer) {}

    std::string encode() {
        clear();
        for (std::size_t at = 0; at < viewer_.size();) {
            const Match match = longest_run(at);
            put(match.code);
            std::uint16_t code = match.code;
            for (std::size_t back = match.end; back-- > at; code = runs_[code].parent)
                viewer_.show(back, runs_[code].last);
            at = match.end;
            // After the last code too, since a decoder widens its codes as if there were more.
            learn(match.code, at < viewer_.size() ? viewer_.best(at) : unchanged);
        }
        put(end_code);
        if (bit_count_ > 0) bytes_ += static_cast<char>(bits_);
        return std::move(bytes_);
    }

private:
    /// A shorter run and one more index. Code 0 is no run's child, so it ends the lists.
    struct Run {
        std::uint16_t parent = 0;
        std::uint8_t last = 0;
        std::uint16_t child = 0;
        std::uint16_t sibling = 0;
    };

    struct Match {
        std::uint16_t code = 0;
        std::size_t end = 0;
        int error = 0;
    };

    /// Its first index is the best one, which the last code has already promised.
    Match longest_run(std::size_t at) {
        Match best{viewer_.best(at), at + 1, 0};
        open_.assign(1, best);
        while (!open_.empty()) {
            const Match match = open_.back();
            open_.pop_back();
            if (match.end > best.end || (match.end == best.end && match.error < best.error)) best = match;
            if (match.end == viewer_.size()) continue;
            for (std::uint16_t code = runs_[match.code].child; code != 0; code = runs_[code].sibling) {
                const int error = viewer_.error(match.end, runs_[code].last);
                if (error >= 0) open_.push_back({code, match.end + 1, match.error + error});
            }
        }
        return best;
    }

    void learn(std::uint16_t parent, std::uint8_t index) {
        if (runs_.size() == most_codes) return clear();
        if (runs_.size() == std::size_t{1} << width_) ++width_;
        runs_.push_back({parent, index, 0, runs_[parent].child});
        runs_[parent].child = static_cast<std::uint16_t>(runs_.size() - 1);
    }

    void clear() {
        put(clear_code);
        width_ = 9;
        runs_.assign(end_code + 1, {});
        for (std::size_t index = 0; index < clear_code; ++index)
            runs_[index].last = static_cast<std::uint8_t>(index);
    }

    void put(std::uint32_t code) {
        bits_ |= code << bit_count_;
        for (bit_count_ += width_; bit_count_ >= 8; bit_count_ -= 8, bits_ >>= 8U)
            bytes_ += static_cast<char>(bits_ & 0xFFU);
    }

    Viewer& viewer_;
    std::vector<Run> runs_;
    std::vector<Match> open_;
    std::string bytes_;
    std::uint32_t bits_ = 0;
    unsigned bit_count_ = 0;
    unsigned width_ = 9;
};

void put_header(std::string& out, const Image& frame, std::vector<Pixel> colours) {
    out += "GIF89a";
    put_words(out, {frame.width, frame.height});
    put_bytes(out, {0xF7, 0, 0});  // A table of 256 colours follows.
    colours.resize(256);
    for (const Pixel& colour : colours) put_bytes(out, {colour[0], colour[1], colour[2]});
    put_bytes(out, {0x21, 0xFF, 11});
    out += "NETSCAPE2.0";
    put_bytes(out, {3, 1, 0, 0, 0});  // It repeats for ever.
}

void put_frame(std::string& out, const Image& frame, std::uint16_t delay, std::string_view codes) {
    put_bytes(out, {0x21, 0xF9, 4, 0x05});  // It stays for the next to be drawn over, and has a clear index.
    put_words(out, {delay});
    put_bytes(out, {unchanged, 0, 0x2C});
    put_words(out, {0, 0, frame.width, frame.height});
    put_bytes(out, {0, 8});
    for (std::size_t at = 0; at < codes.size(); at += 255) {
        const std::string_view block = codes.substr(at, 255);
        out += static_cast<char>(block.size());
        out += block;
    }
    out += '\0';
}

}  // namespace

Result<std::string> encode_gif(std::span<const Image> frames, const GifSettings& settings) {
    if (frames.empty()) return Error{"", "", "there are no frames"};
    const Image& first = frames.front();
    if (std::min(first.width, first.height) == 0 || std::max(first.width, first.height) > 0xFFFF)
        return Error{"", "", "a GIF is from 1 to 65,535 pixels each way"};
    for (const Image& frame : frames) {
        if (frame.width != first.width || frame.pixels.size() != first.width * first.height)
            return Error{"", "", "the frames are not of one size"};
    }

    const Palette palette(frames, unchanged);
    Viewer viewer(palette, first.pixels.size(), std::clamp(settings.tolerance, 0, 100));
    std::string out;
    put_header(out, first, palette.colours());
    for (const Image& frame : frames) {
        viewer.aim_at(frame);
        put_frame(out, frame, settings.delay, RunCoder(viewer).encode());
    }
    out += ';';
    return out;
}

}  // namespace lope::sandbox

#include "course.hpp"
#include "film.hpp"

#ifdef LOPE_HAS_STB
#include <stb_image_write.h>
#endif

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace lope::bench {
namespace {

using Ink = std::array<std::uint8_t, 3>;

constexpr Ink black_ink = {30, 30, 30};
constexpr Ink grey_ink = {185, 185, 185};
constexpr Ink slide_ink = {255, 0, 255};
constexpr Ink side_inks[] = {{20, 90, 220}, {220, 90, 20}};

/// In pixels.
constexpr int row_height = 150;
constexpr int plan_width = 220;
constexpr int pose_width = 76;
constexpr int poses_in_row = 20;
constexpr int picture_width = plan_width + poses_in_row * pose_width + 30;

class Canvas {
public:
    explicit Canvas(int height)
        : height_(height), pixels_(static_cast<std::size_t>(height) * picture_width, Ink{255, 255, 255}) {}

    /// Y is down.
    void line(const Vector2f& from, const Vector2f& to, const Ink& ink, int width = 1) {
        const int steps = static_cast<int>(std::min(length(Vector2f(to - from)), 4000.0F)) + 1;
        for (int step = 0; step <= steps; ++step) {
            const Vector2f at = from + (to - from) * (static_cast<float>(step) / static_cast<float>(steps));
            for (int dot = 0; dot < width * width; ++dot) {
                const long x = std::lround(at.x()) + dot % width;
                const long y = std::lround(at.y()) + dot / width;
                if (x >= 0 && x < picture_width && y >= 0 && y < height_)
                    pixels_[static_cast<std::size_t>(y * picture_width + x)] = ink;
            }
        }
    }

    void save(const std::filesystem::path& path) const {
#ifdef LOPE_HAS_STB
        if (stbi_write_png(path.string().c_str(), picture_width, height_, 3, pixels_.data(), 0) == 0)
            throw std::runtime_error(path.string() + ": cannot be written");
#else
        throw std::runtime_error(path.string() + ": this build has no stb to write pictures with");
#endif
    }

private:
    int height_;
    std::vector<Ink> pixels_;
};

/// From above: the wished path, the capsule's, and the planted toes, marked where they slide over 10 cm/s.
void draw_plan(Canvas& canvas, std::span<const Shot> shots, const Toes& toes, float top) {
    Eigen::AlignedBox3f box;
    for (const Shot& shot : shots) box.extend(shot.capsule);
    const float scale =
        std::min((plan_width - 10) / (box.sizes().x() + 1), (row_height - 10) / (box.sizes().z() + 1));
    const auto seen = [&](const Vector3f& point) {
        const Vector3f from_middle = (point - box.center()) * scale;
        return Vector2f(plan_width / 2.0F - from_middle.x(), top + row_height / 2.0F - from_middle.z());
    };
    Vector3f wished = shots.front().capsule;
    for (std::size_t i = 1; i < shots.size(); ++i) {
        wished += shots[i].wished_velocity * course_dt;
        if (box.exteriorDistance(wished) < 0.5F) canvas.line(seen(wished), seen(wished), grey_ink);
        canvas.line(seen(shots[i - 1].capsule), seen(shots[i].capsule), black_ink);
        for (std::size_t side = 0; side < 2; ++side) {
            if (!toes.is_planted(shots[i - 1], shots[i], side)) continue;
            canvas.line(seen(toes.position(shots[i - 1], side)), seen(toes.position(shots[i], side)),
                        toes.slide(shots[i - 1], shots[i], side) > 0.1F ? slide_ink : side_inks[side], 3);
        }
    }
}

/// From the side, with `across` to the right and the capsule's feet at `origin`.
void draw_pose(Canvas& canvas, const Shot& shot, const Skeleton& skeleton, const Vector3f& across,
               const Vector2f& origin) {
    constexpr float pixels_in_metre = 72;
    const auto seen = [&](const Vector3f& point) {
        const Vector3f near = (point - shot.capsule) * pixels_in_metre;
        return Vector2f(origin.x() + dot(near, across), origin.y() - near.y());
    };
    canvas.line(origin, origin - Vector2f(0, 130), grey_ink);
    for (std::size_t i = 0; i < skeleton.size(); ++i) {
        const Joint& joint = skeleton.joints()[i];
        if (joint.parent == Joint::no_parent) continue;
        Ink ink = black_ink;
        if (joint.name.starts_with("Left")) ink = side_inks[0];
        if (joint.name.starts_with("Right")) ink = side_inks[1];
        canvas.line(seen(shot.positions[static_cast<std::size_t>(joint.parent)]), seen(shot.positions[i]),
                    ink, 2);
    }
}

}  // namespace

void draw_course(const Film& film, const Model& model, const std::filesystem::path& path) {
    const Toes toes(model);
    Canvas canvas(static_cast<int>(course_legs().size()) * row_height);
    Vector3f across = Vector3f::UnitZ();
    for (std::size_t leg = 0; leg < course_legs().size(); ++leg) {
        const auto range = std::ranges::equal_range(film, leg, {}, &Shot::leg);
        const std::span<const Shot> shots(range.begin(), range.end());
        const auto top = static_cast<float>(leg * row_height);
        const float floor = top + row_height - 8;
        draw_plan(canvas, shots, toes, top);
        canvas.line({plan_width, floor}, {picture_width, floor}, grey_ink);
        // A tenth of a second apart, from the moment that the stick moves.
        for (std::size_t i = 0; i < poses_in_row && 6 * i < shots.size(); ++i) {
            across = normalized(shots[6 * i].wished_velocity, across);
            const float x = plan_width + (static_cast<float>(i) + 0.6F) * pose_width;
            draw_pose(canvas, shots[6 * i], model.skeleton, across, {x, floor});
        }
    }
    canvas.save(path);
}

}  // namespace lope::bench

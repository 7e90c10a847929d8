#include <lope/trajectory/profile.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lope {

const FieldTable& InputBand::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(InputBand, from, .min = 0, .max = 1, .help = "How far the stick is pushed to enter it"),
        LOPE_FIELD(InputBand, speed, .unit = "m/s", .min = 0, .max = 1000, .help = "What it asks for"),
        LOPE_FIELD(InputBand, move_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted velocity becomes the wished one"),
        LOPE_FIELD(InputBand, turn_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted facing becomes the wished one"),
    };
    static constexpr auto table = make_table<InputBand>(list);
    return table;
}

Result<InputProfile> InputProfile::create(std::span<const InputBand> bands, float hysteresis) {
    if (bands.size() > capacity) {
        return Error{"", "bands", fmt::format("{} are more than the limit, {}", bands.size(), capacity)};
    }
    Errors errors;
    if (!(hysteresis >= 0 && hysteresis <= 1)) errors.push_back({"", "hysteresis", "is not from 0 to 1"});
    for (std::size_t i = 0; i < bands.size(); ++i) {
        Errors faults = check_fields(InputBand::fields(), &bands[i]);
        if (i > 0 && bands[i].from <= bands[i - 1].from) {
            faults.push_back({"", "from", "is not above that of the band before"});
        }
        faults = located(std::move(faults), "", fmt::format("bands[{}]", i));
        errors.insert(errors.end(), faults.begin(), faults.end());
    }
    if (!errors.empty()) return errors;

    InputProfile profile;
    profile.hysteresis_ = hysteresis;
    if (!bands.empty() && bands[0].from > 0) {
        profile.bands_.push_back({0, 0, bands[0].move_half_life, bands[0].turn_half_life});
    }
    profile.bands_.insert(profile.bands_.end(), bands.begin(), bands.end());
    return profile;
}

std::uint8_t InputProfile::select(float magnitude, std::uint8_t last) const {
    if (bands_.empty() || !(magnitude > 0)) return 0;
    std::size_t band = std::min<std::size_t>(last, bands_.size() - 1);
    while (band + 1 < bands_.size() && magnitude >= bands_[band + 1].from) ++band;
    while (band > 0 && magnitude < bands_[band].from - hysteresis_) --band;
    return static_cast<std::uint8_t>(band);
}

Vector3f camera_relative(const Vector2f& stick, const Quaternionf& camera, const Vector3f& up) {
    Vector3f forward = flatten(rotate(camera, Vector3f(0, 0, 1)), up);
    // Looking straight up or down, only the camera's side still tells its heading.
    if (length_squared(forward) < 1e-4F) forward = cross(rotate(camera, Vector3f(1, 0, 0)), up);
    forward = normalized(forward);
    return forward * stick.y() + cross(forward, up) * stick.x();
}

}  // namespace lope

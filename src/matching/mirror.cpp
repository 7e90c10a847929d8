#include "matching/mirror.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

Vector3f reflected(const Vector3f& vector) {
    return {-vector.x(), vector.y(), vector.z()};
}

Quaternionf reflected(const Quaternionf& rotation) {
    return {rotation.w(), rotation.x(), -rotation.y(), -rotation.z()};
}

/// Only pairs count: a weapon's joint is off centre in the most even of stances.
bool stands_evenly(const MatchingBody& body) {
    for (std::size_t i = 0; i < body.twins.size(); ++i) {
        if (body.twins[i] == i) continue;
        const Vector3f gap = reflected(body.standing[body.twins[i]].position) - body.standing[i].position;
        if (length(gap) > 0.002F * body.size) return false;
    }
    return true;
}

/// The nearest of the 24 rotations that take axes to axes. Their parts are all 1, all 1/sqrt(2) or all 1/2 in
/// size, where they are not zero.
Quaternionf squared_up(const Quaternionf& rotation) {
    std::array<int, 4> order{0, 1, 2, 3};
    const auto size = [&](int part) { return std::abs(rotation.coeffs()[part]); };
    std::ranges::stable_sort(order, [&](int a, int b) { return size(a) > size(b); });
    Quaternionf nearest(0, 0, 0, 0);
    Quaternionf signs(0, 0, 0, 0);
    for (std::size_t i = 0; i < order.size(); ++i) {
        signs.coeffs()[order[i]] = rotation.coeffs()[order[i]] < 0 ? -1.0F : 1.0F;
        if (i != 2 && dot(normalized(signs), rotation) > dot(nearest, rotation)) nearest = normalized(signs);
    }
    return nearest;
}

/// Turns `fix` until it takes the joint's bones as near as it can to the reflections of its twin's.
Quaternionf fit_bones(const MatchingBody& body, std::size_t joint, Quaternionf fix) {
    for (int round = 0; round < 32; ++round) {
        Vector3f turn = Vector3f::Zero();
        float weight = 0;
        for (std::size_t child = joint + 1; child < body.twins.size(); ++child) {
            const std::size_t twin = body.twins[child];
            if (body.skeleton->joints()[child].parent != static_cast<int>(joint) ||
                body.skeleton->joints()[twin].parent != static_cast<int>(body.twins[joint])) {
                continue;
            }
            const Vector3f own = rotate(fix, body.reference[child].position);
            const Vector3f wanted = reflected(body.reference[twin].position);
            turn += cross(own, wanted);
            weight += length(own) * length(wanted);
        }
        if (!(weight > 0)) break;
        fix = normalized(compose(from_rotation_vector(turn / weight), fix));
    }
    return fix;
}

/// Whether a joint has no twin, but hangs from one side of the body, as a sword's do.
bool is_one_sided(const MatchingBody& body, std::size_t joint) {
    if (body.twins[joint] != joint) return false;
    while (body.skeleton->joints()[joint].parent != Joint::no_parent) {
        joint = static_cast<std::size_t>(body.skeleton->joints()[joint].parent);
        if (body.twins[joint] != joint) return true;
    }
    return false;
}

/// Every byte of a letter that is not ASCII counts as one.
bool is_small_letter(std::string_view text, std::size_t at) {
    return at < text.size() &&
           ((text[at] >= 'a' && text[at] <= 'z') || static_cast<unsigned char>(text[at]) >= 0x80);
}

bool is_capital(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= 'A' && text[at] <= 'Z';
}

/// Whether words part just before `at`, in snake case or camel case.
bool parts_words(std::string_view text, std::size_t at) {
    const auto is_letter = [&](std::size_t i) { return is_small_letter(text, i) || is_capital(text, i); };
    if (at == 0 || !is_letter(at - 1) || !is_letter(at)) return true;
    return is_capital(text, at) && (is_small_letter(text, at - 1) || is_small_letter(text, at + 1));
}

bool has_word_at(std::string_view text, std::size_t at, std::string_view word) {
    const std::size_t end = at + word.size();
    // "L2" is more likely a level than a side.
    const bool is_numbered = word.size() == 1 && end < text.size() && text[end] >= '0' && text[end] <= '9';
    return text.substr(at).starts_with(word) && parts_words(text, at) && parts_words(text, end) &&
           !is_numbered;
}

}  // namespace

Mirror::Mirror(const MatchingBody& body) : body_(body) {
    // An even stance shows how the two sides' axes are related. A captured one is only a hint, and riggers
    // relate them by right angles.
    const bool even = stands_evenly(body);
    for (std::size_t i = 0; i < body.twins.size(); ++i) {
        const Quaternionf twin = reflected(body.standing[body.twins[i]].rotation);
        const Quaternionf fix = normalized(compose(inverse(twin), body.standing[i].rotation));
        fixes_.push_back(even ? fix : fit_bones(body, i, squared_up(fix)));
    }
}

RawClip Mirror::reflect(const RawClip& clip) const {
    RawClip result = clip;
    for (std::size_t i = 0; i < fixes_.size(); ++i) {
        const int parent = body_.skeleton->joints()[i].parent;
        const bool is_root = parent == Joint::no_parent;
        const std::size_t twin = body_.twins[i];
        if (is_one_sided(body_, i)) continue;
        const Quaternionf back =
            is_root ? Quaternionf::Identity() : inverse(fixes_[static_cast<std::size_t>(parent)]);
        for (std::size_t key = 0; key < clip.keys.size(); ++key) {
            const JointTransform& from = clip.keys[key].pose[twin];
            JointTransform& to = result.keys[key].pose[i];
            to.rotation = normalized(compose(back, compose(reflected(from.rotation), fixes_[i])));
            to.scale = from.scale;
            // Bones keep their own lengths.
            const Vector3f moved = from.position - body_.reference[twin].position;
            to.position = is_root ? reflected(from.position)
                                  : Vector3f(body_.reference[i].position + rotate(back, reflected(moved)));
        }
    }
    for (RootKey& key : result.tracks.root) key.motion = {reflected(key.motion.translation), -key.motion.yaw};
    for (ClipEvent& event : result.tracks.events) event.name = mirrored_name(event.name);
    for (ClipMarker& marker : result.tracks.markers) marker.name = mirrored_name(marker.name);
    for (ClipCurve& curve : result.tracks.curves) curve.name = mirrored_name(curve.name);
    return result;
}

std::string mirrored_name(std::string_view name) {
    constexpr std::string_view words[] = {"left",  "right", "Left", "Right", "LEFT",
                                          "RIGHT", "l",     "r",    "L",     "R"};
    std::string result;
    for (std::size_t at = 0; at < name.size();) {
        const auto* word =
            std::ranges::find_if(words, [&](std::string_view each) { return has_word_at(name, at, each); });
        if (word == std::end(words)) {
            result += name[at++];
        } else {
            result += words[static_cast<std::size_t>(word - words) ^ 1U];
            at += word->size();
        }
    }
    return result;
}

}  // namespace lope

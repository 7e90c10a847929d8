#include <lope/core/axes.hpp>

#include <cmath>
#include <utility>

namespace lope {
namespace {

std::uint8_t axis_index(Axis axis) {
    return static_cast<std::uint8_t>(static_cast<unsigned>(axis) % 3);
}

bool points_back(Axis axis) {
    return axis >= Axis::minus_x;
}

std::array<Axis, 3> listed(const EngineAxes& axes) {
    return {axes.right, axes.up, axes.forward};
}

void check_axes(const EngineAxes& axes, const std::string& place, Errors& errors) {
    unsigned used = 0;
    for (const Axis axis : listed(axes)) used |= axis <= Axis::minus_z ? 1U << axis_index(axis) : 0U;
    if (used != 0b111U) errors.push_back({"", place, "right, up and forward must be one each of x, y and z"});
    if (!(axes.unit > 0 && std::isfinite(axes.unit)))
        errors.push_back({"", place + ".unit", "must be finite and above zero"});
}

}  // namespace

Result<AxisConverter> AxisConverter::create(const EngineAxes& from, const EngineAxes& to) {
    Errors errors;
    check_axes(from, "from", errors);
    check_axes(to, "to", errors);
    if (!errors.empty()) return errors;

    AxisConverter converter;
    for (std::size_t way = 0; way < 3; ++way) {
        const Axis source = listed(from)[way];
        const Axis target = listed(to)[way];
        const bool negated = points_back(source) != points_back(target);
        converter.source_[axis_index(target)] = axis_index(source);
        converter.negated_[axis_index(target)] = negated;
        if (negated) converter.mirrors_ = !converter.mirrors_;
    }
    // Of the six orders, the three that are not cycles swap two axes.
    if ((converter.source_[0] + 1) % 3 != converter.source_[1]) converter.mirrors_ = !converter.mirrors_;
    converter.from_unit_ = from.unit;
    converter.to_unit_ = to.unit;
    return converter;
}

AxisConverter AxisConverter::reversed() const {
    AxisConverter back = *this;
    for (std::uint8_t axis = 0; axis < 3; ++axis) {
        back.source_[source_[axis]] = axis;
        back.negated_[source_[axis]] = negated_[axis];
    }
    std::swap(back.from_unit_, back.to_unit_);
    return back;
}

float AxisConverter::length(float length) const {
    return static_cast<float>(static_cast<double>(length) * from_unit_ / to_unit_);
}

Vector3f AxisConverter::scale(const Vector3f& scale) const {
    return {scale[source_[0]], scale[source_[1]], scale[source_[2]]};
}

Vector3f AxisConverter::size(const Vector3f& size) const {
    return {length(size[source_[0]]), length(size[source_[1]]), length(size[source_[2]])};
}

Vector3f AxisConverter::direction(const Vector3f& direction) const {
    const auto along = [&](std::size_t axis) {
        const float value = direction[source_[axis]];
        return negated_[axis] ? -value : value;
    };
    return {along(0), along(1), along(2)};
}

Vector3f AxisConverter::vector(const Vector3f& vector) const {
    const Vector3f turned = direction(vector);
    return {length(turned.x()), length(turned.y()), length(turned.z())};
}

float AxisConverter::angle(float angle) const {
    return mirrors_ ? -angle : angle;
}

Vector3f AxisConverter::spin(const Vector3f& spin) const {
    const Vector3f turned = direction(spin);
    return {angle(turned.x()), angle(turned.y()), angle(turned.z())};
}

Quaternionf AxisConverter::rotation(const Quaternionf& rotation) const {
    const Vector3f axis = spin({rotation.x(), rotation.y(), rotation.z()});
    return {rotation.w(), axis.x(), axis.y(), axis.z()};
}

Transform AxisConverter::transform(const Transform& transform) const {
    return {vector(transform.position), rotation(transform.rotation)};
}

}  // namespace lope

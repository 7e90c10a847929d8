#include <lope/io/import.hpp>

#include "io/file.hpp"
#include "io/importers.hpp"
#include "pose/affine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

// In metres: from a small child to a tall adult with raised arms.
constexpr float least_human_height = 0.5F;
constexpr float usual_human_height = 1.8F;
constexpr float most_human_height = 3.0F;

Vector3f axis_vector(Axis axis) {
    const int index = static_cast<int>(axis);
    return Vector3f::Unit(index % 3) * (index < 3 ? 1.0F : -1.0F);
}

Vector3f forward_of(const ImportSettings& settings) {
    const bool z_up = settings.up == Axis::z || settings.up == Axis::minus_z;
    return axis_vector(settings.forward.value_or(z_up ? Axis::minus_y : Axis::z));
}

Status check_import_options(const ImportSettings& settings, std::string_view file) {
    if (!(settings.unit > 0 && std::isfinite(settings.unit))) {
        return Error{std::string(file), "unit", "must be above zero"};
    }
    if (dot(axis_vector(settings.up), forward_of(settings)) != 0) {
        return Error{std::string(file), "forward", "must be another axis than up"};
    }
    return success;
}

/// The rotation from the file's axes to the model's.
Quaternionf axes_rotation(const ImportSettings& settings) {
    const Quaternionf upright = rotation_between(axis_vector(settings.up), Vector3f::UnitY());
    const Vector3f forward = rotate(upright, forward_of(settings));
    return compose(axis_angle(Vector3f::UnitY(), -lope::atan2(forward.x(), forward.z())), upright);
}

Status convert_units_and_axes(Imported& imported, const ImportSettings& settings) {
    const Quaternionf turn = axes_rotation(settings);
    std::vector<Joint> joints(imported.skeleton.joints().begin(), imported.skeleton.joints().end());
    bool finite = true;
    const auto convert = [&](JointTransform& transform, std::size_t joint) {
        transform.position *= settings.unit;
        if (joints[joint].parent == Joint::no_parent) {
            transform.position = rotate(turn, transform.position);
            transform.rotation = compose(turn, transform.rotation);
        }
        finite = finite && is_finite(transform.position);
    };
    for (std::size_t i = 0; i < joints.size(); ++i) {
        convert(joints[i].rest, i);
        convert(imported.reference_pose[i], i);
    }
    for (RawClip& clip : imported.clips) {
        for (RawKey& key : clip.keys) {
            for (std::size_t i = 0; i < joints.size(); ++i) convert(key.pose[i], i);
        }
    }
    for (JointMatrix& matrix : imported.mesh.inverse_binds) {
        matrix.values = Affine::of(matrix.values).scaled(settings.unit).columns();
        for (const float number : matrix.values) finite = finite && std::isfinite(number);
    }
    if (!finite) return Error{"", "unit", "makes a position too large"};
    Result<Skeleton> skeleton = Skeleton::create(std::move(joints));
    if (!skeleton) return skeleton.errors();
    imported.skeleton = *std::move(skeleton);
    return success;
}

Result<Imported> finish_import(Result<Imported> imported, std::string_view file,
                               const ImportSettings& settings) {
    if (!imported) return imported;
    if (const Status done = convert_units_and_axes(*imported, settings); !done) {
        return located(done.errors(), file);
    }
    const float height = figure_height(imported->skeleton, imported->reference_pose, &imported->mesh);
    imported->height = height;
    if (height > 0) imported->packing.tolerance *= std::clamp(height / usual_human_height, 0.1F, 1.0F);
    if (!(height >= least_human_height && height <= most_human_height)) {
        imported.warn({std::string(file), imported->format == ImportFormat::bvh ? "frame 0" : "rest pose",
                       fmt::format("the figure is {:.3g} m tall; check the unit and the up axis", height)});
    }
    return imported;
}

}  // namespace

std::string UniqueNames::take(const std::string& wanted) {
    std::string name = wanted;
    while (!copies_.try_emplace(name, 1).second) name = fmt::format("{}_{}", wanted, ++copies_[wanted]);
    return name;
}

Result<Imported> parse_bvh(std::string_view text, std::string_view file, const ImportSettings& settings) {
    if (const Status usable = check_import_options(settings, file); !usable) return usable.errors();
    return finish_import(read_bvh(text, file), file, settings);
}

Result<Imported> import_file(const std::filesystem::path& path, const ImportSettings& settings) {
    const std::string file = path_text(path);
    const std::string extension = lower_case_extension(path);
    if (extension == ".bvh") {
        const Result<std::string> text = read_file(path);
        if (!text) return text.errors();
        return parse_bvh(*text, file, settings);
    }
    if (extension != ".gltf" && extension != ".glb") {
        return Error{file, "extension", "Lope imports .bvh, .gltf and .glb files"};
    }
    if (const Status usable = check_import_options(settings, file); !usable) return usable.errors();
#ifdef LOPE_HAS_TINYGLTF
    return finish_import(read_gltf(path), file, settings);
#else
    return Error{file, "extension", "Lope was built without tinygltf, so it imports only BVH"};
#endif
}

}  // namespace lope

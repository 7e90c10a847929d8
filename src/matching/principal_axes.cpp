#include "matching/index.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

// Eigen's solver uses reductions whose bits differ between machines, and leaves functions to the linker.
namespace lope {
namespace {

/// Of a few thousand frames, evenly spread. It is not divided by their number.
std::vector<double> scatter_of(std::span<const float> values, std::size_t width) {
    const std::size_t stride = (values.size() / width / 4096 + 1) * width;
    std::vector<double> sums(width);
    std::vector<double> scatter(width * width);
    double count = 0;
    for (std::size_t at = 0; at < values.size(); at += stride) {
        count += 1;
        for (std::size_t i = 0; i < width; ++i) {
            const double value = values[at + i];
            sums[i] += value;
            for (std::size_t j = 0; j < width; ++j) scatter[i * width + j] += value * values[at + j];
        }
    }
    for (std::size_t i = 0; i < scatter.size(); ++i) scatter[i] -= sums[i / width] * sums[i % width] / count;
    return scatter;
}

/// One step of Jacobi's method, which makes `matrix` zero at (p, q).
void rotate_plane(std::vector<double>& matrix, std::vector<double>& axes, std::size_t width, std::size_t p,
                  std::size_t q) {
    const double across = matrix[p * width + q];
    const double first = matrix[p * width + p];
    const double second = matrix[q * width + q];
    if (!(std::abs(across) > 1e-6 * (std::abs(first) + std::abs(second)) + 1e-30)) return;
    const double lean = (second - first) / (2 * across);
    const double tangent = (lean < 0 ? -1 : 1) / (std::abs(lean) + std::sqrt(lean * lean + 1));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1);
    const double sine = tangent * cosine;
    const auto turn = [&](double& a, double& b) {
        const double turned = cosine * a - sine * b;
        b = sine * a + cosine * b;
        a = turned;
    };
    for (std::size_t i = 0; i < width; ++i) turn(matrix[i * width + p], matrix[i * width + q]);
    for (std::size_t i = 0; i < width; ++i) {
        turn(matrix[p * width + i], matrix[q * width + i]);
        turn(axes[p * width + i], axes[q * width + i]);
    }
}

}  // namespace

std::vector<double> principal_axes(std::span<const float> values, std::size_t width) {
    std::vector<double> matrix = scatter_of(values, width);
    std::vector<double> axes(width * width);
    for (std::size_t i = 0; i < width; ++i) axes[i * width + i] = 1;
    for (int sweep = 0; sweep < 8; ++sweep) {
        for (std::size_t p = 0; p < width; ++p) {
            for (std::size_t q = p + 1; q < width; ++q) rotate_plane(matrix, axes, width, p, q);
        }
    }
    std::vector<std::size_t> order(width);
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(
        order, [&](std::size_t a, std::size_t b) { return matrix[a * width + a] > matrix[b * width + b]; });
    std::vector<double> sorted;
    for (const std::size_t axis : order)
        sorted.insert(sorted.end(), &axes[axis * width], &axes[axis * width] + width);
    return sorted;
}

}  // namespace lope

#include <lope/pose/baked.hpp>

#include "figures.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <cmath>

namespace lope::test {
namespace {

std::span<const std::byte> file_bytes(const std::string& file) {
    return std::as_bytes(std::span(file));
}

std::string baked(const Model& model) {
    const std::vector<std::byte> bytes = must(bake_model(model));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// "stride" has rotations and channels in both 16 bits and floats.
Model sample_model() {
    const Pose rest = {{.position = {0, 1, 0}}, {.position = {0, 20, 0}}, {.position = {0, 0.5F, 0}}};
    Model model{must(Skeleton::create({{"hips", -1, rest[0]}, {"mast", 0, rest[1]}, {"tip", 1, rest[2]}})),
                rest};
    model.reference_pose[1].rotation = turn_about_z(10);
    RawClip raw{"stride", {}, true, 1.5F};
    raw.tracks = {{{"step", 0.25F, 0.5F, 7}},
                  {{"left", 0.5F}},
                  {{"grip", {{0, 0}, {2, 1}}}},
                  {{0}, {2, {{0, 0, 3}, 0.5F}}}};
    for (const float time : {0.0F, 0.5F, 0.5F, 2.0F}) {
        const auto n = static_cast<float>(raw.keys.size());
        raw.keys.push_back({time, rest});
        Pose& pose = raw.keys.back().pose;
        pose[0] = {turn_about_z(23 * n), {0, 1, 100 * n * n}};
        pose[1].rotation = turn_about_z(-40 * n);
        pose[2].scale.y() = 1 + n;
    }
    model.clips = {must(Clip::create(raw, model.skeleton)),
                   must(Clip::create({"still", {{0, rest}}}, model.skeleton)),
                   must(Clip::create_keyless("timing", {3}))};
    const MeshVertex vertex{{1, 2, 3}, {0, 0, 1}, {1, 0, 0, 0}, {0.75F, 0.25F, 0, 0}};
    model.mesh = std::make_shared<SkinnedMesh>(SkinnedMesh{
        {2, 0}, {to_matrix(rest[1]), {}}, {{"flag", {1, 0.5F, 0, 1}, {{}, {}, vertex}, {{2, 0, 1}}}}});
    return model;
}

// The container, written again from docs/layouts.md.

std::string little_endian(std::size_t value) {
    std::string bytes;
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::uint32_t plain_crc(std::string_view bytes) {
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc ^= static_cast<std::uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc & 1U) == 0 ? crc >> 1U : (crc >> 1U) ^ 0xEDB88320U;
    }
    return ~crc;
}

/// Each part is a tag and then the contents.
std::string sealed(const std::vector<std::string>& parts) {
    std::string body;
    for (const std::string& part : parts) {
        const std::string section = part.substr(0, 4) + little_endian(part.size() - 4) + part.substr(4);
        body += section + little_endian(plain_crc(section));
    }
    return "\x89LOPE\r\n\x1A" + little_endian(1) + little_endian(16 + body.size()) + body;
}

std::vector<std::string> unsealed(const std::string& file) {
    std::vector<std::string> parts;
    for (std::size_t at = 16; at < file.size(); at += parts.back().size() + 8) {
        std::size_t size = 0;
        for (std::size_t i = 8; i-- > 4;) size = size * 256 + static_cast<std::uint8_t>(file[at + i]);
        parts.push_back(file.substr(at, 4) + file.substr(at + 8, size));
    }
    return parts;
}

/// Empty if it loads.
std::string load_fault(const std::string& file) {
    // A buffer of the exact size lets AddressSanitizer see a read past the end.
    const std::vector<std::byte> exact(file_bytes(file).begin(), file_bytes(file).end());
    return to_string(read_baked_model(exact, "a.lope").errors());
}

bool is_safe_to_use(const Model& model) {
    for (const Clip& clip : model.clips) {
        for (const float phase : {0.0F, 0.2F, 0.6F, 1.0F}) {
            const Pose pose = pose_at(clip, phase * clip.timing().duration);
            if (pose_gap(pose, pose) != 0 || (!pose.empty() && pose.size() != model.skeleton.size()))
                return false;
        }
    }
    if (!model.mesh) return true;
    const auto below = [](const auto& indices, std::size_t count) {
        return std::all_of(indices.begin(), indices.end(), [&](std::size_t index) { return index < count; });
    };
    bool in_range = below(model.mesh->joints, model.skeleton.size());
    for (const MeshPart& part : model.mesh->parts) {
        for (const auto& triangle : part.triangles)
            in_range = in_range && below(triangle, part.vertices.size());
        for (const MeshVertex& vertex : part.vertices)
            in_range = in_range && below(vertex.bindings, model.mesh->inverse_binds.size());
    }
    return in_range;
}

}  // namespace

TEST_CASE("A baked model plays the same bits, and bakes to the same bytes") {
    Dice dice(9);
    Model model{dice.skeleton(GENERATE(1U, 23U))};
    for (const float tolerance : {0.0F, 1e-4F, 1e-3F})
        model.clips.push_back(must(Clip::create(dice.clip(model.skeleton, 9), model.skeleton, {tolerance})));
    // At an odd address.
    const std::string file = " " + baked(model);
    const Model loaded = must(read_baked_model(file_bytes(file).subspan(1)));
    CHECK(" " + baked(loaded) == file);
    REQUIRE(loaded.clips.size() == 3);
    for (std::size_t i = 0; i < 3; ++i) {
        for (const float time : {0.0F, 0.3F, 0.61F, 5.0F})
            CHECK(bits_of(pose_at(loaded.clips[i], time)) == bits_of(pose_at(model.clips[i], time)));
    }
}

TEST_CASE("A model of timing alone is baked with no skeleton") {
    const Model model{.clips = {must(Clip::create_keyless("wait", {2}))}};
    const Model loaded = must(read_baked_model(file_bytes(baked(model))));
    CHECK(loaded.skeleton.size() == 0);
    CHECK(loaded.clips.at(0).timing().duration == 2);
}

TEST_CASE("The container is as documented, and other kinds of section are passed over") {
    REQUIRE(plain_crc("123456789") == 0xCBF43926U);
    const std::string file = baked(sample_model());
    std::vector<std::string> parts = unsealed(file);
    CHECK(sealed(parts) == file);
    parts.insert(parts.begin() + 1, "MOREof something else");
    CHECK(baked(must(read_baked_model(file_bytes(sealed(parts))))) == file);
}

TEST_CASE("Every cut and every changed byte is refused, with a place") {
    const std::string file = baked(sample_model());
    for (std::size_t at = 0; at < file.size(); ++at) {
        std::string changed = file;
        changed[at] = static_cast<char>(static_cast<std::uint8_t>(changed[at]) ^ (1U << (at % 8)));
        CHECK(load_fault(changed).starts_with("a.lope: byte "));
        CHECK(
            load_fault(file.substr(0, at)).starts_with("a.lope: byte " + std::to_string(at) + ": the file "));
    }
    CHECK(contains(load_fault(file + "x"), "is too long"));
    CHECK(contains(load_fault("HIERARCHY"), "byte 0: this is not the signature of a baked file"));
    CHECK(contains(load_fault(std::string(file).replace(8, 1, "\2")), "byte 8: the file is version 2"));
    CHECK(contains(load_fault(std::string(file).replace(40, 1, "?")), "byte 16: the section from here"));
}

TEST_CASE("Wrong contents under a right checksum are refused, or else play safely") {
    Model original = sample_model();
    original.clips = {original.clips[0]};
    const std::vector<std::string> parts = unsealed(baked(original));
    std::size_t unsafe = 0;
    for (std::size_t part = 0; part < 3; ++part) {
        for (std::size_t at = 4; at < parts[part].size(); ++at) {
            std::vector<std::string> changed = parts;
            for (const char value : {'\0', '\3', '\x7F', '\xFF'}) {
                changed[part][at] = value;
                const Result<Model> model = read_baked_model(file_bytes(sealed(changed)));
                if (model ? !is_safe_to_use(*model) : !model.errors()[0].place.starts_with("byte ")) ++unsafe;
            }
            changed[part] = parts[part].substr(0, at);
            CHECK(load_fault(sealed(changed)).starts_with("a.lope: byte "));
        }
    }
    CHECK(unsafe == 0);
}

TEST_CASE("A baked file's faults are named") {
    const std::vector<std::string> parts = unsealed(baked(sample_model()));
    const std::string& skeleton = parts[0];
    const std::string& clip = parts[1];
    CHECK(contains(load_fault(sealed({})), "ends without a skeleton"));
    CHECK(contains(load_fault(sealed({clip, skeleton})), "byte 24: this section comes before the skeleton"));
    CHECK(contains(load_fault(sealed({skeleton, skeleton})), "a second skeleton"));
    CHECK(contains(load_fault(sealed({skeleton + "xy"})), "2 bytes too many"));
    CHECK(contains(load_fault(sealed({"SKEL" + little_endian(4000000000)})),
                   "byte 24: 4000000000 joints cannot fit in the 0 bytes left"));
    CHECK(contains(load_fault(sealed({unsealed(baked({Dice(1).skeleton(2)}))[0], clip})),
                   "this pose has 3 joints, but the skeleton has 2"));
}

TEST_CASE("A model that could not be loaded is not baked") {
    Model model = sample_model();
    std::string expected;
    SECTION("a mesh bound to no joint") {
        model.mesh = std::make_shared<SkinnedMesh>(SkinnedMesh{{3}, {{}}});
        expected = "there is no joint 3";
    }
    SECTION("a short reference pose") {
        model.reference_pose.pop_back();
        expected = "reference pose: has 2 joints";
    }
    SECTION("a broken reference pose") {
        model.reference_pose[1].position.x() = std::nanf("");
        expected = "joint \"mast\": is not finite";
    }
    SECTION("another skeleton's clip") {
        model = {Dice(1).skeleton(2), {}, model.clips};
        expected = "clip \"stride\": has 3 joints";
    }
    CHECK(contains(refusal(bake_model(model)), expected));
}

}  // namespace lope::test

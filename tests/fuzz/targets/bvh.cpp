#include <lope/io/animation.hpp>

#include "fuzz/targets/text_uses.hpp"
#include "samples/samples.hpp"

namespace lope::fuzz {
namespace {

bool play_bvh(Input input) {
    const Result<Imported> imported = parse_bvh(as_text(input), "take.bvh", {.unit = 0.5F, .up = Axis::z});
    if (!loaded(imported)) return false;
    animate_import(*imported);
    // A model also prepares it as motion capture, if it has legs.
    static const std::filesystem::path model_file = write_scratch_file(
        "capture.json",
        as_bytes(R"({"model": {"file": "take.bvh", "clips": {"a": {"loop": true, "speed": "feet"},
                                                                             "b": {"root_motion": true}}}})"));
    write_scratch_file("take.bvh", input);
    if (const Result<Model> model = load_model(model_file); loaded(model)) sample_clips(*model);
    return true;
}

std::vector<Bytes> bvh_seeds() {
    return {
        as_bytes(samples::walk_bvh(4)), read_file("examples/assets/dog.bvh"),
        as_bytes(
            "HIERARCHY\r\nROOT a b\r\n{ OFFSET 0 1 0 CHANNELS 3 Xscale Yposition Zrotation\r\n"
            "End Site { OFFSET 0 1 0 } }\r\nMOTION\r\nFrames: 2\r\nFrame Time: .5\r\n1 2 3\r\n4 5 6\r\n")};
}

const Target bvh_target("bvh", play_bvh, bvh_seeds);

}  // namespace
}  // namespace lope::fuzz

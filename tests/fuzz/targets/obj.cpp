#include <lope/io/level.hpp>

#include "fuzz/targets/text_uses.hpp"
#include "samples/samples.hpp"

namespace lope::fuzz {
namespace {

bool play_obj(Input input) {
    const Result<TriangleMesh> mesh = parse_obj(as_text(input), "level.obj");
    if (loaded(mesh)) query_level(*mesh);
    return static_cast<bool>(mesh);
}

std::vector<Bytes> obj_seeds() {
    return {as_bytes(samples::ground_obj(3)), as_bytes(samples::comb_obj(5)),
            as_bytes("\xEF\xBB\xBFmtllib a.mtl\r\nf 1/1/1 2/2 \\\r\n 3 # A face\r\nv 0 0 0 1\r\n"
                     "v 1e1 0 0 1 0 0\r\nv +0 .5 -2.\r\n")};
}

const Target obj_target("obj", play_obj, obj_seeds);

}  // namespace
}  // namespace lope::fuzz

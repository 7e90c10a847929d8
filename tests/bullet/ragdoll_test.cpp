#include <lope/bullet/ragdoll.hpp>
#include <lope/bullet/stage.hpp>

#include "physics/doll.hpp"
#include "support/test.hpp"

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

using namespace lope;
using namespace lope::test;

TEST_CASE("ragdolls that raise the solver's iterations by different amounts give the host's back") {
    BulletStage stage;
    const int& iterations = stage.world().physics().getSolverInfo().m_numIterations;
    const Rig rig = humanoid_rig();
    BulletRagdoll first(stage.world(), rig, {.standing_iterations = GENERATE(20, 60)});
    BulletRagdoll second(stage.world(), rig, {.standing_iterations = 40});
    for (BulletRagdoll* bodies : {&first, &second}) {
        StateBlock state(rig.layout());
        std::vector<JointTransform> pose = doll_model().reference_pose;
        const Transform place{{bodies == &first ? 0.0F : 3.0F, 0, 0}};
        REQUIRE(Ragdoll(rig, state, *bodies).drive({.pose = pose, .place = place}, 1.0F / 60));
    }
    CHECK(iterations >= 40);
    stage.end_tick({}, 1.0F / 60);
    CHECK(iterations == 10);
}

#include <lope/jolt/stage.hpp>

#include "../ragdoll.hpp"

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>

namespace lope::bench {
namespace {

JPH::Vec3 vec(const Vector3f& v) {
    return {v.x(), v.y(), v.z()};
}

JPH::Quat quat(const Quaternionf& q) {
    return {q.x(), q.y(), q.z(), q.w()};
}

/// Jolt's own joint with the same frames, limits and torque.
JPH::Ref<JPH::TwoBodyConstraintSettings> joint_of(const RigBody& body, float frequency) {
    JPH::MotorSettings motor;
    if (frequency > 0) motor.mSpringSettings.mFrequency = frequency;
    motor.SetTorqueLimit(body.drive.limit);
    const JointLimits& limits = body.limits;
    const JPH::Quat own = quat(body.frame.rotation);
    const JPH::Quat centre = quat(body.parent_frame.rotation);
    if (limits.type == JointType::hinge) {
        // Its range must hold zero.
        const float middle = (limits.min_twist + limits.max_twist) / 2;
        auto* hinge = new JPH::HingeConstraintSettings();
        hinge->mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
        hinge->mPoint1 = JPH::RVec3(vec(body.parent_frame.position));
        hinge->mPoint2 = JPH::RVec3(vec(body.frame.position));
        hinge->mHingeAxis1 = centre.RotateAxisX();
        hinge->mHingeAxis2 = own.RotateAxisX();
        hinge->mNormalAxis1 = (centre * JPH::Quat::sRotation(JPH::Vec3::sAxisX(), middle)).RotateAxisY();
        hinge->mNormalAxis2 = own.RotateAxisY();
        hinge->mLimitsMin = limits.min_twist - middle;
        hinge->mLimitsMax = limits.max_twist - middle;
        hinge->mMotorSettings = motor;
        return hinge;
    }
    auto* ball = new JPH::SwingTwistConstraintSettings();
    ball->mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    ball->mPosition1 = JPH::RVec3(vec(body.parent_frame.position));
    ball->mPosition2 = JPH::RVec3(vec(body.frame.position));
    ball->mTwistAxis1 = centre.RotateAxisX();
    ball->mTwistAxis2 = own.RotateAxisX();
    ball->mPlaneAxis1 = centre.RotateAxisZ();
    ball->mPlaneAxis2 = own.RotateAxisZ();
    ball->mPlaneHalfConeAngle = limits.swing_y;
    ball->mNormalHalfConeAngle = limits.swing_z;
    ball->mTwistMinAngle = limits.min_twist;
    ball->mTwistMaxAngle = limits.max_twist;
    ball->mSwingMotorSettings = ball->mTwistMotorSettings = motor;
    return ball;
}

JPH::Ref<JPH::RagdollSettings> ragdoll_of(const Rig& rig, float frequency) {
    const JPH::Ref settings = new JPH::RagdollSettings();
    const JPH::Ref filter = new JPH::GroupFilterTable(static_cast<JPH::uint>(rig.bodies().size()));
    settings->mSkeleton = new JPH::Skeleton();
    for (JPH::uint i = 0; i < rig.bodies().size(); ++i) {
        const RigBody& body = rig.bodies()[i];
        settings->mSkeleton->AddJoint(body.name, i == 0 ? -1 : static_cast<int>(body.parent));
        JPH::RagdollSettings::Part& part = settings->mParts.emplace_back();
        part.SetShape(new JPH::CapsuleShape(std::max(body.half_length, 1e-4F), body.radius));
        part.mMotionType = i == 0 ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic;
        part.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        part.mMassPropertiesOverride = {body.mass, JPH::Mat44::sScale(vec(body.inertia))};
        part.mAllowSleeping = false;
        part.mCollisionGroup = {filter, 0, i};
        if (i > 0) part.mToParent = joint_of(body, frequency);
        for (JPH::uint other = 0; other < i; ++other) {
            if (!rig.collides(i, other)) filter->DisableCollision(i, other);
        }
    }
    settings->CalculateConstraintPriorities();
    settings->CalculateBodyIndexToConstraintIndex();
    return settings;
}

class MotorTroupe final : public Troupe {
public:
    MotorTroupe(const Routine& routine, std::size_t count, float frequency) : routine_(routine) {
        const JPH::Ref<JPH::RagdollSettings> settings = ragdoll_of(routine.rig, frequency);
        for (const std::vector<Transform>& bodies : routine.bodies) {
            JPH::SkeletonPose& pose = poses_.emplace_back();
            pose.SetSkeleton(settings->GetSkeleton());
            for (std::size_t i = 0; i < bodies.size(); ++i) {
                pose.GetJointMatrices()[i] =
                    JPH::Mat44::sRotationTranslation(quat(bodies[i].rotation), vec(bodies[i].position));
            }
            pose.CalculateJointStates();
        }
        for (JPH::uint i = 0; i < count; ++i) {
            JPH::Ragdoll& ragdoll = *ragdolls_.emplace_back(settings->CreateRagdoll(i, 0, &physics_));
            ragdoll.SetPose(JPH::RVec3(vec(Routine::place(i))),
                            poses_[Routine::frame(i, 0)].GetJointMatrices().data());
            ragdoll.AddToPhysicsSystem(JPH::EActivation::Activate);
        }
    }
    MotorTroupe(const MotorTroupe&) = delete;
    MotorTroupe& operator=(const MotorTroupe&) = delete;
    ~MotorTroupe() override {
        for (const JPH::Ref<JPH::Ragdoll>& ragdoll : ragdolls_) ragdoll->RemoveFromPhysicsSystem();
    }

    void step(int tick) override {
        for (std::size_t i = 0; i < ragdolls_.size(); ++i) {
            const Transform& pelvis = routine_.bodies[Routine::frame(i, tick)][0];
            physics_.GetBodyInterfaceNoLock().MoveKinematic(
                ragdolls_[i]->GetBodyID(0), JPH::RVec3(vec(Routine::place(i) + pelvis.position)),
                quat(pelvis.rotation), ragdoll_tick);
            ragdolls_[i]->DriveToPoseUsingMotors(poses_[Routine::frame(i, tick)]);
        }
        stage_.end_tick({}, ragdoll_tick);
    }

    Quaternionf rotation(std::size_t ragdoll, std::size_t body) const override {
        const JPH::Quat q = physics_.GetBodyInterfaceNoLock().GetRotation(
            ragdolls_[ragdoll]->GetBodyID(static_cast<int>(body)));
        return {q.GetW(), q.GetX(), q.GetY(), q.GetZ()};
    }

private:
    const Routine& routine_;
    JoltStage stage_;
    JPH::PhysicsSystem& physics_ = stage_.world().physics();
    std::vector<JPH::SkeletonPose> poses_;
    std::vector<JPH::Ref<JPH::Ragdoll>> ragdolls_;
};

}  // namespace

std::unique_ptr<Troupe> jolt_motor_troupe(const Routine& routine, std::size_t count, float frequency) {
    return std::make_unique<MotorTroupe>(routine, count, frequency);
}

}  // namespace lope::bench

#pragma once

#include <lope/controller/processor.hpp>
#include <lope/core/api.hpp>

/// Ready-made processors. Ice and a conveyor act on who stands on their collider; attached to a character or
/// a trigger, they act on any ground.
namespace lope {

class LOPE_API Ice final : public Processor {
public:
    /// The share of the ground's acceleration and friction that is left.
    float grip = 0.05F;

    Flow prepare(const ProcessorCall& call, MovePlan& plan) const override;
};

class LOPE_API Conveyor final : public Processor {
public:
    /// m/s, in world space. A character that leaves the belt keeps it.
    Vector3f velocity = Vector3f::Zero();

    Flow prepare(const ProcessorCall& call, MovePlan& plan) const override;
};

/// Drags the dynamic velocity towards its own. On the ground it has to overcome `dynamic_friction`.
class LOPE_API Wind final : public Processor {
public:
    /// m/s, in world space.
    Vector3f velocity = Vector3f::Zero();
    /// 1/s.
    float drag = 1;

    Flow prepare(const ProcessorCall& call, MovePlan& plan) const override;
};

}  // namespace lope

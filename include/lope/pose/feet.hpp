#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>
#include <lope/pose/skeleton.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

/// Fits a biped's feet to the ground, and locks them while they are planted. It is cosmetic: its state is in
/// no snapshot or hash. Pairs are left, then right. For a Character, see <lope/character/feet.hpp>.
namespace lope {

/// The names of a leg's joints, and of the clips' curve that is 1 while its foot is planted.
struct LegNames {
    std::string hip{};
    std::string knee{};
    std::string ankle{};
    /// The ball of the foot. If empty, the ankle's first child; without one, a point in front of the ankle.
    std::string toe{};
    std::string contact{};

    LOPE_API static const FieldTable& fields();
};

/// The lengths suit a figure of human size.
struct FootSettings {
    LegNames left{.contact = "left_contact"};
    LegNames right{.contact = "right_contact"};

    /// m. How far above and below the model's origin a foot looks for ground.
    float max_step = 0.55F;
    /// rad. The most that a sole tilts.
    float max_tilt = 35 * degree;
    /// m. The most that the pelvis sinks to let a foot reach.
    float max_pelvis_drop = 0.4F;
    /// s. How quickly a foot takes a new height and tilt. Too long, and it floats down each stair.
    float foot_half_life = 0.025F;
    /// s. Too short, and the body jolts on stairs.
    float pelvis_half_life = 0.05F;

    /// Whether planted feet are held still.
    bool lock = true;
    /// m and rad. Further than this from its animated place, a locked foot is dragged.
    float max_lock_distance = 0.3F;
    float max_lock_twist = 50 * degree;
    /// s. How long a foot takes to rejoin the animation.
    float release_time = 0.22F;
    /// m and m/s. With no contact given, a foot is planted once it is this low and this slow over the
    /// ground, and until it passes either by a third.
    float contact_height = 0.025F;
    float contact_speed = 0.5F;
    /// m. For capture, whose feet skim the floor, and whose contacts are guesses. Above zero, a foot is never
    /// slid: it is locked, or carried with its ball this high, and the pose has a say in the contacts.
    float clearance = 0;

    LOPE_API static const FieldTable& fields();
};

/// A place on the ground, in world space.
struct Footing {
    Vector3f point = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitY();
    /// The id of what it is part of.
    std::uint32_t collider = 0;
};

/// How feet ask about the world. It is called on the thread that places them.
class FootGround {
public:
    virtual ~FootGround() = default;

    /// The first surface on the way along `move`.
    virtual std::optional<Footing> probe(const Vector3f& from, const Vector3f& move) const = 0;
    /// Where a collider is now, so that a foot moves with it. It may give none for one that is over `range`
    /// metres from `point`. The default is a world that stands still.
    virtual std::optional<Transform> collider_pose(std::uint32_t /*collider*/, const Vector3f& /*point*/,
                                                   float /*range*/) const {
        return Transform{};
    }
};

struct FeetInput {
    /// Takes model space to the world. Its +Y is up.
    Transform place{};
    /// s since the last call.
    float dt = 0;
    /// m/s, in world space: the character's, relative to its ground.
    Vector3f velocity = Vector3f::Zero();
    /// In the air, the feet let go and return to the animation.
    bool grounded = true;
    /// A foot is planted above one half. With none, that is judged from the pose.
    std::array<std::optional<float>, 2> contact{};
    /// From 0 to 1: how much of the result shows.
    float weight = 1;
    /// Null is a level floor through the model's origin, which only locks.
    const FootGround* ground = nullptr;
    /// A collider whose surface slides while it stays where it is, and how fast: m/s, in world space.
    std::uint32_t belt = 0;
    Vector3f belt_velocity = Vector3f::Zero();
};

/// Read `locked` freely. The rest is Lope's own.
struct FootState {
    /// In the space of `collider`: the ground under the ball, its normal, the point that is held, and the way
    /// that the foot points.
    Vector3f ground = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitY();
    Vector3f anchor = Vector3f::Zero();
    Vector3f heading = Vector3f::UnitZ();
    std::uint32_t collider = 0;

    /// In model space: the last animated heel and ball, and what was done to them.
    Vector3f heel = Vector3f::Zero();
    Vector3f ball = Vector3f::Zero();
    Vector3f tilt = Vector3f::UnitY();
    Vector3f slip = Vector3f::Zero();
    float twist = 0;
    float height = 0;
    /// m that `height` is above where it is going.
    float lag = 0;
    /// From 0, as the lock lets go, to 1.
    float release = 1;
    /// s that the animation has held the foot still.
    float rest = 0;
    /// m that it is raised for clearance.
    float raised = 0;

    bool on_ground = false;
    bool contact = false;
    bool locked = false;
    bool stepping = false;
    bool on_heel = false;
};

/// One for each character that is drawn. After a teleport, assign `{}`.
struct FeetState {
    std::array<FootState, 2> feet{};
    /// m that the pelvis is raised.
    float pelvis = 0;
    bool started = false;  ///< Lope's own.
};

/// The constant measures of a pair of legs. Copies share them, on any number of threads.
class FootRig {
public:
    /// `reference_pose` is local, and stands facing +Z with its soles on y = 0.
    LOPE_API static Result<FootRig> create(const Skeleton& skeleton,
                                           std::span<const JointTransform> reference_pose,
                                           const FootSettings& settings);

    LOPE_API const FootSettings& settings() const;
    LOPE_API std::size_t joint_count() const;

    /// Changes the pelvis and the legs of a freshly animated local pose. It allocates nothing. False, with
    /// nothing changed, if the pose is too short, `dt` is below zero or a number is not finite.
    LOPE_API bool place(const FeetInput& input, FeetState& state, std::span<JointTransform> local) const;

private:
    struct Definition;

    FootRig() = default;

    std::shared_ptr<const Definition> definition_;
};

}  // namespace lope

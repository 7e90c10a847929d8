#pragma once

#include "draw/figure_mesh.hpp"
#include "draw/scene.hpp"
#include "draw/skin.hpp"

namespace lope::sandbox {

/// One drawing of all that is solid.
struct Pass {
    Matrix4f projection;
    /// Which of the shadow maps it is for, if any.
    std::optional<std::size_t> shadow_map;
};

/// The player's figure and the crowd's, skinned on the graphics card.
class Cast {
public:
    Cast();

    /// Poses them for a frame. A `draft` has coarser meshes.
    void pose(const Game& game, const View& view, const SceneOptions& options, bool draft);
    /// Those that the pass can see, with the current program.
    void draw(const Program& program, const Pass& pass) const;

private:
    /// White, and then a colour for each Dye.
    using Outfit = std::array<Vector3f, 5>;

    /// The meshes of one model, each made when it is first wanted.
    class Wardrobe {
    public:
        /// Forgets them if this character is built otherwise than the last.
        void fit(const Character& character);
        const FigureMesh& mesh(Detail detail);

    private:
        std::optional<Character> character_;
        std::optional<Rig> rig_;
        std::array<std::unique_ptr<FigureMesh>, 4> meshes_;
    };

    struct Figure {
        Matrix4f place;
        /// Of a ball around it, relative to the eye.
        Vector3f centre;
        float radius = 0;
        Outfit outfit;
        /// As the eye sees it, and as the sun does: a mesh, and where its pose begins in the buffer.
        std::array<const FigureMesh*, 2> meshes{};
        std::array<int, 2> first_joints{};
        /// How many of the shadow maps, sharpest first, it is drawn into.
        std::size_t shadow_maps = 0;
    };

    int add_pose(const FigureMesh& mesh, std::span<const JointTransform> pose);
    void add_player(const Game& game, const View& view, const SceneOptions& options, bool draft);
    void add_crowd(const People& people, const View& view, bool draft);

    Wardrobe player_;
    Wardrobe crowd_;
    std::vector<Figure> figures_;
    std::vector<float> rows_;
    GLuint buffer_ = 0;
    GLuint texture_ = 0;
};

}  // namespace lope::sandbox

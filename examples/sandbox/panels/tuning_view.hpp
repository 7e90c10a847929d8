#pragma once

#include "game/game.hpp"

#include <map>

namespace lope::sandbox::ui {

/// The parameters, the motion data and the controller's settings, to read and to edit.
class TuningView {
public:
    void show(Game& game);

private:
    void show_parameters(const Game& game, const Parameters& parameters, ConstState values,
                         const Parameters* hiders);
    void edit_parameter(const Game& game, const std::string& name, Parameter parameter, ConstState values);
    void send_edits(Game& game);

    /// Edits of parameters that no tick has taken yet. The widgets show these, or they would spring back.
    struct Edit {
        Change change;
        bool sent = false;
    };
    std::map<std::string, Edit> edits_;
    Tick edited_at_ = 0;
};

}  // namespace lope::sandbox::ui

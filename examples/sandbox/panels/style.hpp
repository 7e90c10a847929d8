#pragma once

namespace lope::sandbox {

/// Sets the fonts and colours of the current ImGui context. Call it once, before the first frame.
void style_interface();

}  // namespace lope::sandbox

# The three packages as their own builds give them: targets that are not imported, each with an alias.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
add_stand_in(eigen Eigen3::Eigen)
add_stand_in(fmt fmt::fmt)
add_stand_in(own_json nlohmann_json::nlohmann_json)

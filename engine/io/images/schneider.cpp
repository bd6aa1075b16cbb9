#include "io/images/schneider.hpp"

#include <array>

#include "materials/nist.hpp"

namespace shower::schneider {
namespace {

constexpr std::array<std::string_view, 12> symbols = {"H", "C", "N",  "O",  "Na", "Mg",
                                                      "P", "S", "Cl", "Ar", "K",  "Ca"};

struct Row {
  char const* name;
  double start;
  std::array<double, symbols.size()> percentages;  ///< By mass.
};

constexpr std::array<Row, 24> rows{{
    {"air", -1000, {0, 0, 75.5, 23.2, 0, 0, 0, 0, 0, 1.3, 0, 0}},
    {"lung", -950, {10.3, 10.5, 3.1, 74.9, 0.2, 0, 0.2, 0.3, 0.3, 0, 0.2, 0}},
    {"soft_1", -120, {11.6, 68.1, 0.2, 19.8, 0.1, 0, 0, 0.1, 0.1, 0, 0, 0}},
    {"soft_2", -82, {11.3, 56.7, 0.9, 30.8, 0.1, 0, 0, 0.1, 0.1, 0, 0, 0}},
    {"soft_3", -52, {11.0, 45.8, 1.5, 41.1, 0.1, 0, 0.1, 0.2, 0.2, 0, 0, 0}},
    {"soft_4", -22, {10.8, 35.6, 2.2, 50.9, 0, 0, 0.1, 0.2, 0.2, 0, 0, 0}},
    {"soft_5", 8, {10.6, 28.4, 2.6, 57.8, 0, 0, 0.1, 0.2, 0.2, 0, 0.1, 0}},
    {"soft_6", 19, {10.3, 13.4, 3.0, 72.3, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0}},
    {"soft_7", 80, {9.4, 20.7, 6.2, 62.2, 0.6, 0, 0, 0.6, 0.3, 0, 0, 0}},
    {"bone_01", 120, {9.5, 45.5, 2.5, 35.5, 0.1, 0, 2.1, 0.1, 0.1, 0, 0.1, 4.5}},
    {"bone_02", 200, {8.9, 42.3, 2.7, 36.3, 0.1, 0, 3.0, 0.1, 0.1, 0, 0.1, 6.4}},
    {"bone_03", 300, {8.2, 39.1, 2.9, 37.2, 0.1, 0, 3.9, 0.1, 0.1, 0, 0.1, 8.3}},
    {"bone_04", 400, {7.6, 36.1, 3.0, 38.0, 0.1, 0.1, 4.7, 0.2, 0.1, 0, 0, 10.1}},
    {"bone_05", 500, {7.1, 33.5, 3.2, 38.7, 0.1, 0.1, 5.4, 0.2, 0, 0, 0, 11.7}},
    {"bone_06", 600, {6.6, 31.0, 3.3, 39.4, 0.1, 0.1, 6.1, 0.2, 0, 0, 0, 13.2}},
    {"bone_07", 700, {6.1, 28.7, 3.5, 40.0, 0.1, 0.1, 6.7, 0.2, 0, 0, 0, 14.6}},
    {"bone_08", 800, {5.6, 26.5, 3.6, 40.5, 0.1, 0.2, 7.3, 0.3, 0, 0, 0, 15.9}},
    {"bone_09", 900, {5.2, 24.6, 3.7, 41.1, 0.1, 0.2, 7.8, 0.3, 0, 0, 0, 17.0}},
    {"bone_10", 1000, {4.9, 22.7, 3.8, 41.6, 0.1, 0.2, 8.3, 0.3, 0, 0, 0, 18.1}},
    {"bone_11", 1100, {4.5, 21.0, 3.9, 42.0, 0.1, 0.2, 8.8, 0.3, 0, 0, 0, 19.2}},
    {"bone_12", 1200, {4.2, 19.4, 4.0, 42.5, 0.1, 0.2, 9.2, 0.3, 0, 0, 0, 20.1}},
    {"bone_13", 1300, {3.9, 17.9, 4.1, 42.9, 0.1, 0.2, 9.6, 0.3, 0, 0, 0, 21.0}},
    {"bone_14", 1400, {3.6, 16.5, 4.2, 43.2, 0.1, 0.2, 10.0, 0.3, 0, 0, 0, 21.9}},
    {"bone_15", 1500, {3.4, 15.5, 4.2, 43.5, 0.1, 0.2, 10.3, 0.3, 0, 0, 0, 22.5}},
}};

}  // namespace

std::vector<CtCalibration::Point> densities() {
  return {{-1000, 0.00121},   {-98, 0.93},    {-97, 0.930486},
          {14, 1.03},         {23, 1.031},    {100, 1.1199},
          {101, 1.0762},      {1600, 1.9642}, {metal_start - 1, 2.8},
          {metal_start, 4.54}};
}

std::vector<Tissue> tissues() {
  std::vector<Tissue> all;
  for (auto const& [name, start, percentages] : rows) {
    MaterialRecipe recipe;
    recipe.name = std::string("Schneider_") + name;
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      recipe.ingredients.push_back(find_nist_element(symbols[i]).value());
      recipe.ingredients.back().mass_fraction = percentages[i] / 100;
    }
    all.push_back({start, std::move(recipe)});
  }
  all.push_back({metal_start, find_nist_material("G4_Ti").value()});
  return all;
}

}  // namespace shower::schneider

#include "io/gdml/units.hpp"

namespace shower::gdml {
namespace {

using namespace geant4;
using enum Dimension;

constexpr double parsec = 3.0856775807e16 * meter;
constexpr double coulomb = joule / eV;

// clang-format off
constexpr Unit table[] = {
    {"mm", length, 1},                {"millimeter", length, 1},
    {"cm", length, cm},               {"centimeter", length, cm},
    {"m", length, meter},             {"meter", length, meter},
    {"km", length, 1e3 * meter},      {"kilometer", length, 1e3 * meter},
    {"pc", length, parsec},           {"parsec", length, parsec},     {"decimeter", length, 100},
    {"um", length, 1e-3},             {"micrometer", length, 1e-3},   {"micron", length, 1e-3},
    {"nm", length, 1e-6},             {"nanometer", length, 1e-6},
    {"Ang", length, 1e-7},            {"angstrom", length, 1e-7},
    {"fm", length, 1e-12},            {"fermi", length, 1e-12},

    {"rad", angle, 1},                {"radian", angle, 1},
    {"mrad", angle, 1e-3},            {"milliradian", angle, 1e-3},
    {"deg", angle, degree},           {"degree", angle, degree},

    {"g/cm3", density, gram_per_cm3},
    {"mg/cm3", density, 1e-3 * gram_per_cm3},
    {"kg/m3", density, 1e-3 * gram_per_cm3},

    {"g/mole", molar_mass, gram},     {"g/mol", molar_mass, gram},
    {"kg/mole", molar_mass, kilogram}, {"kg/mol", molar_mass, kilogram},

    {"eV", energy, eV},               {"electronvolt", energy, eV},
    {"keV", energy, 1e-3},            {"kiloelectronvolt", energy, 1e-3},
    {"MeV", energy, 1},               {"megaelectronvolt", energy, 1},
    {"GeV", energy, 1e3},             {"gigaelectronvolt", energy, 1e3},
    {"TeV", energy, 1e6},             {"teraelectronvolt", energy, 1e6},
    {"PeV", energy, 1e9},             {"petaelectronvolt", energy, 1e9},
    {"J", energy, joule},             {"joule", energy, joule},

    {"K", temperature, 1},            {"kelvin", temperature, 1},

    {"Pa", pressure, pascal},         {"pascal", pressure, pascal},
    {"kPa", pressure, 1e3 * pascal},  {"mbar", pressure, 1e2 * pascal},
    {"bar", pressure, 1e5 * pascal},
    {"atm", pressure, atmosphere},    {"atmosphere", pressure, atmosphere},

    {"g", other, gram},               {"gram", other, gram},
    {"kg", other, kilogram},          {"kilogram", other, kilogram},
    {"mg", other, 1e-3 * gram},       {"milligram", other, 1e-3 * gram},
    {"mol", other, 1},                {"mole", other, 1},
    {"mm2", other, 1},                {"mm3", other, 1},
    {"cm2", other, 1e2},              {"cm3", other, 1e3},
    {"m2", other, 1e6},               {"m3", other, 1e9},
    {"L", other, 1e6},                {"liter", other, 1e6},
    {"litre", other, 1e6},            {"cc", other, 1e3},
    {"mL", other, 1e3},               {"milliliter", other, 1e3},
    {"barn", other, 1e-22},           {"millibarn", other, 1e-25},    {"mbarn", other, 1e-25},
    {"microbarn", other, 1e-28},      {"nanobarn", other, 1e-31},     {"picobarn", other, 1e-34},
    {"Hz", other, 1 / second},        {"hertz", other, 1 / second},
    {"kHz", other, 1e3 / second},     {"MHz", other, 1e6 / second},
    {"newton", other, joule / meter}, {"watt", other, joule / second},
    {"coulomb", other, coulomb},      {"ampere", other, coulomb / second},
    {"s", other, second},             {"second", other, second},
    {"ms", other, 1e6},               {"millisecond", other, 1e6},
    {"us", other, 1e3},               {"microsecond", other, 1e3},
    {"ns", other, 1},                 {"nanosecond", other, 1},
    {"ps", other, 1e-3},              {"picosecond", other, 1e-3},
    {"V", other, 1e-6},               {"volt", other, 1e-6},
    {"kV", other, 1e-3},              {"kilovolt", other, 1e-3},
    {"MV", other, 1},                 {"megavolt", other, 1},
    {"T", other, 1e-3},               {"tesla", other, 1e-3},
    {"gauss", other, 1e-7},           {"kilogauss", other, 1e-4},
    {"sr", other, 1},                 {"steradian", other, 1},
};
// clang-format on

}  // namespace

std::span<Unit const> known_units() { return table; }

}  // namespace shower::gdml

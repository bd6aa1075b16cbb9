#include "io/gdml/values/units.hpp"

namespace shower::gdml {
namespace {

using namespace geant4;
using enum Dimension;

constexpr double parsec = 3.0856775807e16 * meter;
constexpr double coulomb = joule / eV;
constexpr double ampere = coulomb / second;
constexpr double newton = joule / meter;
constexpr double watt = joule / second;
constexpr double volt = 1e-6;
constexpr double ohm = volt / ampere;
constexpr double farad = coulomb / volt;
constexpr double weber = volt * second;
constexpr double curie = 3.7e10 / second;
constexpr double gray = joule / kilogram;
constexpr double day = 86400 * second;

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

    // The rest of those that CLHEP's evaluator knows, and then of G4UnitsTable.
    {"metre", length, meter},                      {"meV", energy, 1e-3 * eV},
    {"millielectronVolt", energy, 1e-3 * eV},      {"millielectronvolt", energy, 1e-3 * eV},
    {"kJ", energy, 1e3 * joule},                   {"kilojoule", energy, 1e3 * joule},
    {"MJ", energy, 1e6 * joule},                   {"megajoule", energy, 1e6 * joule},
    {"GJ", energy, 1e9 * joule},                   {"gigajoule", energy, 1e9 * joule},
    {"millibar", pressure, 1e2 * pascal},          {"kbar", pressure, 1e8 * pascal},
    {"kilobar", pressure, 1e8 * pascal},           {"km2", other, 1e12},
    {"km3", other, 1e18},                          {"cL", other, 1e4},
    {"centiliter", other, 1e4},                    {"dpt", other, 1 / meter},
    {"diopter", other, 1 / meter},                 {"dioptre", other, 1 / meter},
    {"minute", other, 60 * second},                {"hour", other, 3600 * second},
    {"day", other, day},                           {"year", other, 365 * day},
    {"kilohertz", other, 1e3 / second},            {"megahertz", other, 1e6 / second},
    {"N", other, newton},                          {"kN", other, 1e3 * newton},
    {"kilonewton", other, 1e3 * newton},           {"W", other, watt},
    {"kW", other, 1e3 * watt},                     {"kilowatt", other, 1e3 * watt},
    {"MW", other, 1e6 * watt},                     {"megawatt", other, 1e6 * watt},
    {"GW", other, 1e9 * watt},                     {"gigawatt", other, 1e9 * watt},
    {"C", other, coulomb},                         {"A", other, ampere},
    {"amp", other, ampere},                        {"mA", other, 1e-3 * ampere},
    {"milliampere", other, 1e-3 * ampere},         {"microampere", other, 1e-6 * ampere},
    {"nanoampere", other, 1e-9 * ampere},          {"ohm", other, ohm},
    {"S", other, 1 / ohm},                         {"siemens", other, 1 / ohm},
    {"F", other, farad},                           {"farad", other, farad},
    {"mF", other, 1e-3 * farad},                   {"millifarad", other, 1e-3 * farad},
    {"uF", other, 1e-6 * farad},                   {"microfarad", other, 1e-6 * farad},
    {"nF", other, 1e-9 * farad},                   {"nanofarad", other, 1e-9 * farad},
    {"pF", other, 1e-12 * farad},                  {"picofarad", other, 1e-12 * farad},
    {"Wb", other, weber},                          {"weber", other, weber},
    {"H", other, weber / ampere},                  {"henry", other, weber / ampere},
    {"Gs", other, 1e-7},                           {"kGs", other, 1e-4},
    {"cd", other, 1},                              {"candela", other, 1},
    {"lm", other, 1},                              {"lumen", other, 1},
    {"lx", other, 1 / (meter * meter)},            {"lux", other, 1 / (meter * meter)},
    {"Bq", other, 1 / second},                     {"becquerel", other, 1 / second},
    {"kBq", other, 1e3 / second},                  {"kilobecquerel", other, 1e3 / second},
    {"MBq", other, 1e6 / second},                  {"megabecquerel", other, 1e6 / second},
    {"GBq", other, 1e9 / second},                  {"gigabecquerel", other, 1e9 / second},
    {"Ci", other, curie},                          {"curie", other, curie},
    {"mCi", other, 1e-3 * curie},                  {"millicurie", other, 1e-3 * curie},
    {"uCi", other, 1e-6 * curie},                  {"microcurie", other, 1e-6 * curie},
    {"Gy", other, gray},                           {"gray", other, gray},
    {"Sv", other, gray},                           {"sievert", other, gray},
    {"kilogray", other, 1e3 * gray},               {"milligray", other, 1e-3 * gray},
    {"microgray", other, 1e-6 * gray},

    {"millimeter2", symbol, 1},                    {"millimeter3", symbol, 1},
    {"centimeter2", symbol, 1e2},                  {"centimeter3", symbol, 1e3},
    {"meter2", symbol, 1e6},                       {"meter3", symbol, 1e9},
    {"kilometer2", symbol, 1e12},                  {"kilometer3", symbol, 1e18},
    {"dL", symbol, 1e5},                           {"mubarn", symbol, 1e-28},
    {"nbarn", symbol, 1e-31},                      {"pbarn", symbol, 1e-34},
    {"msr", symbol, 1e-3},                         {"millisteradian", symbol, 1e-3},
    {"min", symbol, 60 * second},                  {"h", symbol, 3600 * second},
    {"d", symbol, day},                            {"y", symbol, 365 * day},
    {"e+", symbol, 1},                             {"eplus", symbol, 1},
    {"muA", symbol, 1e-6 * ampere},                {"nA", symbol, 1e-9 * ampere},
    {"G", symbol, 1e-7},                           {"kG", symbol, 1e-4},
    {"eV/c", symbol, eV},                          {"keV/c", symbol, 1e-3},
    {"MeV/c", symbol, 1},                          {"GeV/c", symbol, 1e3},
    {"TeV/c", symbol, 1e6},
};
// clang-format on

}  // namespace

std::span<Unit const> known_units() { return table; }

}  // namespace shower::gdml

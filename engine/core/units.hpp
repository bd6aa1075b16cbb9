#pragma once

/// The engine works in MeV, cm, tesla and seconds. Constants are those of Geant4 11.4 (CLHEP).
namespace shower {

namespace units {
inline constexpr double eV = 1e-6;
inline constexpr double keV = 1e-3;
inline constexpr double MeV = 1;
inline constexpr double GeV = 1e3;
inline constexpr double TeV = 1e6;
inline constexpr double nm = 1e-7;
inline constexpr double um = 1e-4;
inline constexpr double mm = 0.1;
inline constexpr double cm = 1;
inline constexpr double barn = 1e-24;
}  // namespace units

template<class Real = double>
inline constexpr Real pi = Real(3.14159265358979323846);
template<class Real = double>
inline constexpr Real electron_mass = Real(0.510998910);
template<class Real = double>
inline constexpr Real fine_structure = Real(1 / 137.035999);

inline constexpr double electron_radius = 2.8179405e-13;
inline constexpr double hbar_c = 1.9732698e-11;
inline constexpr double light_speed = 2.99792458e10;
inline constexpr double avogadro = 6.02214076e23;
/// 2 pi r_e^2 m, the scale of every collision with an electron.
inline constexpr double collision_constant =
    2 * pi<> * electron_radius * electron_radius * electron_mass<>;
/// Momentum over field and radius of curvature, in MeV / (T cm).
inline constexpr double magnetic_rigidity = 2.99792458;

}  // namespace shower

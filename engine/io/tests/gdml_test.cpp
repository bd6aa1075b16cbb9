#include <cmath>
#include <numbers>

#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

TEST_F(Gdml, GivesFullLengthsInMillimetresByDefault) {
  model::Detector const detector = read({});
  EXPECT_EQ(path(detector, {0, 0, 0}, {1, 0, 0}), "part 1, world 49");
  EXPECT_EQ(path(detector, {0, 0, 0}, {0, 1, 0}), "part 2, world 48");
  EXPECT_EQ(path(detector, {0, 0, 0}, {0, 0, 1}), "part 3, world 47");
}

TEST_F(Gdml, ReadsOneOffsetInEveryUnitInlineAndByReference) {
  for (char const* const value : {R"(x="30")", R"(x="3e4" unit="um")", R"(x="3" unit="cm")",
                                  R"(x="0.03" unit="m")", R"(x="3*cm")", R"(x=" +30. ")"}) {
    std::string const position = fmt::format(R"(<position name="p" {}/>)", value);
    EXPECT_EQ(along_x({.placement = position}), "world 12, part 2, world 46") << value;
    EXPECT_EQ(along_x({.defines = position, .placement = R"(<positionref ref="p"/>)"}),
              "world 12, part 2, world 46")
        << value;
  }
}

TEST_F(Gdml, EvaluatesExpressions) {
  std::string const defines = R"(<constant name="a" value="3"/><variable name="b" value="a+1"/>)"
                              R"(<quantity name="q" value="2" unit="cm"/><expression name="c">a*
      b</expression>)";
  std::pair<char const*, double> const cases[] = {{"c", 12},
                                                  {"q", 20},
                                                  {"1+2*3-4/8", 6.5},
                                                  {"-a^2", -9},
                                                  {"2**-1", 0.5},
                                                  {"a - -b", 7},
                                                  {"sqrt(a*a+b*b)", 5},
                                                  {"pow(2,1.5)", std::sqrt(8)},
                                                  {"sin(30*deg)", 0.5},
                                                  {"cos(2)", std::cos(2)},
                                                  {"tan(-1)", std::tan(-1)},
                                                  {"asin(0.3)", std::asin(0.3)},
                                                  {"acos(-0.3)", std::acos(-0.3)},
                                                  {"atan(7)", std::atan(7)},
                                                  {"atan2(-1,-2)", std::atan2(-1, -2)},
                                                  {"sinh(1)+cosh(1)", std::numbers::e},
                                                  {"tanh(0.5)", std::tanh(0.5)},
                                                  {"exp(1)*log(2)", std::exp(1) * std::log(2)},
                                                  {"log10(1000)", 3},
                                                  {"min(a,b)*max(a,b)*abs(-1)", 12},
                                                  {"(a&lt;b)+(a==b)", 1},
                                                  {"2*pi", 2 * std::numbers::pi}};
  for (auto const& [text, millimetres] : cases) {
    File const file{.defines = defines, .placement = fmt::format(R"(<position x="{}"/>)", text)};
    EXPECT_NEAR(10 * offset(file).x, millimetres, 1e-13) << text;
  }
}

TEST_F(Gdml, ReadsOneRotationInEveryUnitInlineAndByReference) {
  for (char const* const value : {R"(z="pi/2")", R"(z="90" unit="deg")", R"(z="90*degree")",
                                  R"(z="500*pi" unit="mrad")", R"(z="pi/2" unit="radian")"}) {
    std::string const rotation = fmt::format(R"(<rotation name="r" {}/>)", value);
    EXPECT_EQ(along_x({.placement = rotation}), "world 8, part 4, world 48") << value;
    EXPECT_EQ(along_x({.defines = rotation, .placement = R"(<rotationref ref="r"/>)"}),
              "world 8, part 4, world 48")
        << value;
  }
}

TEST_F(Gdml, IndexesMatricesFromOne) {
  File const file{.defines = R"(<matrix name="a" coldim="3" values="1 2 3  4 5 6*cm"/>)"
                             R"(<matrix name="row" coldim="2" values="10 20"/>)"
                             R"(<matrix name="column" coldim="1" values="30 a[1,2]"/>)",
                  .placement = R"(<position x="a[2,3]" y="row[2]" z="column[column[2]-1]"/>)"};
  EXPECT_EQ(list(offset(file)), list({6, 2, 3}));
  EXPECT_TRUE(says(warning({.defines = R"(<matrix name="a" coldim="2" values="1 2 3"/>)"}),
                   "do not fill rows of coldim=2; the matrix is ignored"));
}

TEST_F(Gdml, UnrollsLoopsInEachSectionAndIndexesTheirNames) {
  File const file{
      .defines = counter + loop(2, R"(<position name="p[i]" x="10*i-15"/>)"),
      .materials =
          File{}.materials +
          loop(2, R"(<material name="m[i]" Z="1"><D value="i"/><atom value="1"/></material>)"),
      .solids = File{}.solids + loop(2, R"(<box name="b[i]" x="2*i" y="1" z="1"/>)"),
      .volumes = loop(2, volume("v[i]", "", "b[i]", "m[i]")) +
                 volume("part", loop(2, physvol("v[i]", R"(<positionref ref="p[i]"/>)")))};
  EXPECT_EQ(along_x(file), "world 9, part 0.4, v_0 0.2, part 0.7, v_1 0.4, part 0.3, world 49");
  EXPECT_EQ(read(file).materials.at(1).name, "m_1");
}

TEST_F(Gdml, NestsLoopsWithAnyStartAndStep) {
  std::string const inner = R"(<loop for="j" to="4" step="2"><physvol copynumber="10*i+j">)"
                            R"(<volumeref ref="cell"/><position x="i" y="j"/></physvol></loop>)";
  // With no `from`, a loop starts where its variable stands.
  File const file{.defines = counter + R"(<variable name="j" value="1"/>)",
                  .volumes = volume("cell") + volume("part", loop(2, inner))};
  EXPECT_EQ(daughters(read(file)), "11 at 0.1 0.1 0, 13 at 0.1 0.3 0, 23 at 0.2 0.3 0");
}

TEST_F(Gdml, RefusesALoopWithNoEndEvenInAnUnusedVolume) {
  for (char const* const range : {R"(from="1" to="2" step="0")", R"(from="1" to="2")",
                                  R"(from="1" to="2" step="-1")", R"(from="2" to="1" step="1")"}) {
    std::string const unused = volume("unused", fmt::format(R"(<loop for="i" {}/>)", range));
    EXPECT_TRUE(says(error({.defines = counter, .volumes = unused + File{}.volumes}),
                     "a.gdml:6: <loop> in 'unused': the loop has no end"));
  }
}

TEST_F(Gdml, PassesOverExtensionsOfTheSchema) {
  std::string const text = File{.volumes = volume("part", R"(<visref ref="red"/>)")}.text();
  EXPECT_EQ(error_of_text(replaced(replaced(text, "gdml>", "gdml_simple_extension>"), "<define>",
                                   "<extension><color/></extension><define>")),
            "no error");
}

TEST_F(Gdml, BuildsEachSolid) {
  struct Case {
    char const* solid;
    double y;
    double z;
    char const* path;
  };
  Case const cases[] = {
      {R"(<tube name="s" rmin="1" rmax="3" z="2" deltaphi="2*pi" lunit="cm"/>)", 0, 0,
       "world 7, part 2, world 2, part 2, world 47"},
      {R"(<tube name="s" rmax="50" z="2" startphi="-270" deltaphi="90" aunit="deg"/>)", 3, 0,
       "world 6, part 4, world 50"},
      {R"(<cone name="s" rmin1="0" rmax1="2" rmin2="2" rmax2="6" z="4" deltaphi="7" lunit="cm"/>)",
       0, 1, "world 5, part 3.5, world 3, part 3.5, world 45"},
      {R"(<trd name="s" x1="8" x2="0" y1="2" y2="2" z="4" lunit="cm"/>)", 0, 1,
       "world 9, part 2, world 49"},
      {R"(<trap name="s" z="4" theta="45" phi="0" y1="2" x1="2" x2="4" alpha1="45" y2="2" x3="2"
          x4="4" alpha2="45" lunit="cm" aunit="deg"/>)",
       0.5, 1, "world 9.75, part 3.5, world 46.75"},
      {R"(<polycone name="s" deltaphi="360" aunit="deg" lunit="cm"><zplane z="2" rmax="6"/>
          <zplane z="-2" rmin="2" rmax="2"/></polycone>)",
       0, 0, "world 6, part 3, world 2, part 3, world 46"}};
  for (auto const& [solid, y, z, expected] : cases) {
    EXPECT_EQ(along_x({.solids = solid}, y, z), expected) << solid;
  }
}

TEST_F(Gdml, BuildsEachBoolean) {
  auto const combined = [&](char const* tag, char const* content) {
    return along_x({.solids = R"(<box name="a" x="40" y="40" z="40"/>)" +
                              boolean(tag, "s", "a", "a", content)});
  };
  EXPECT_EQ(combined("union", R"(<position x="30"/>)"), "world 8, part 7, world 45");
  EXPECT_EQ(combined("subtraction", R"(<position x="30"/>)"), "world 8, part 3, world 49");
  EXPECT_EQ(combined("intersection", R"(<position x="30"/>)"), "world 11, part 1, world 48");
  EXPECT_EQ(combined("subtraction", R"(<firstposition x="30"/>)"), "world 12, part 3, world 45");
}

TEST_F(Gdml, PassesOverWhatTransportDoesNotUse) {
  File const file{
      .defines = R"(<matrix name="index" coldim="2" values="1 2 3 4"/>)",
      .materials = replaced(File{}.materials, "<D", R"(<property name="R" ref="index"/><D)") +
                   R"(<material name="unused" Z="0"><D value="0"/><atom value="0"/></material>)",
      .solids = File{}.solids + R"(<opticalsurface name="o"/><twistedbox name="unused"/>)",
      .volumes = volume("part", R"(<auxiliary auxtype="SensDet" auxvalue="x"/>)") +
                 volume("unplaced", "", "unused", "unused") + R"(<skinsurface name="k"/>)",
      .userinfo = R"(<auxiliary auxtype="Colour" auxvalue="red"/>)"};
  EXPECT_EQ(warning(file), "");
  model::Detector const detector = read(file);
  EXPECT_EQ(detector.volumes.size(), 2U);
  EXPECT_EQ(detector.solids.size(), 2U);
  EXPECT_EQ(detector.materials.size(), 2U);
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadNumber) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(x="width")", R"(cannot evaluate "width")"},
      {R"(x="1,5")", R"("1,5" is not one number; the decimal mark is a point)"},
      {R"(x="1/0")", R"("1/0" is not a finite number)"},
      {R"(x="nan")", R"(cannot evaluate "nan")"},
      {R"(x="1e999")", R"("1e999" is not a finite number)"},
      {R"x(x="log(-1)")x", R"x("log(-1)" is not a finite number)x"},
      {R"(x="m[1]")", R"(cannot evaluate "m[1]": 'm_0' has no value: an index is out of range)"},
      {R"(x="1" unit="CM")", R"(unit="CM" is not one of mm, millimeter, cm)"}};
  for (auto const& [attributes, cause] : cases) {
    EXPECT_TRUE(says(error({.defines = fmt::format(R"(<position name="p" {}/>)", attributes)}),
                     std::string("a.gdml:3: <position> 'p': ") + cause));
  }
  EXPECT_TRUE(says(error({.placement = R"(<position x="1e14"/>)"}), "the limit of 1e+12 cm"));
  EXPECT_TRUE(
      says(error({.defines = R"(<constant name="a" value="1"/><constant name="a" value="2"/>)"}),
           "a.gdml:3: <constant> 'a': this name is already defined"));
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadSolid) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(<twistedbox name="s"/>)",
       "<twistedbox> 's': this version does not support this kind of solid"},
      {R"(<box name="s" x="1" y="1"/>)", "<box> 's': z must be above 0"},
      {R"(<tube name="s" rmin="2" rmax="1" z="1"/>)", "<tube> 's': rmin must not exceed rmax"},
      {R"(<tube name="s" rmax="1" z="1"/>)", "<tube> 's': deltaphi must be above 0"},
      {R"(<trd name="s" x1="1" x2="1" z="1"/>)", "<trd> 's': it has no volume"},
      {R"(<trap name="s" z="9" y1="4" x1="4" x2="6" y2="4" x3="6" x4="4"/>)",
       "<trap> 's': its side at -x is not flat"},
      {R"(<polycone name="s"><zplane z="0" rmax="1"/></polycone>)",
       "<polycone> 's': it has no volume"},
      {R"(<polycone name="s"><zplane z="0"/><zplane z="2"/><zplane z="1"/></polycone>)",
       "<zplane> in 's': the planes must be in order of z"},
      {R"(<union name="s"><first ref="hall"/></union>)", "<union> 's': it needs a <first> and"},
      {R"(<union name="s"><first ref="s"/></union>)", "<first> in 's': no solid 's' is defined"},
      {R"(<loop for="i"/>)", "<loop>: no <variable> 'i' is defined"}};
  for (auto const& [solid, cause] : cases) {
    EXPECT_TRUE(says(error({.solids = solid}), std::string("a.gdml:5: ") + cause));
  }
}

}  // namespace
}  // namespace shower

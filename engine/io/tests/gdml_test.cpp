#include "io/gdml.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/gdml/limits.hpp"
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

TEST_F(Gdml, TurnsPlacementsAndOperandsOppositeWays) {
  // A half disc at +y.
  std::string const half = R"(<tube name="h" rmax="30" z="10" deltaphi="pi"/>)";
  for (char const* const turn : {R"(<rotation z="pi/2"/>)", R"(<rotation z="90" unit="deg"/>)"}) {
    EXPECT_EQ(along_x({.solids = half, .volumes = volume("part", "", "h"), .placement = turn}),
              "world 10, part 3, world 47");
    EXPECT_EQ(along_x({.solids = half + boolean("intersection", "s", "hall", "h", turn)}),
              "world 7, part 3, world 50");
  }
}

TEST_F(Gdml, MirrorsAVolumeWithItsDaughters) {
  File file{.solids = File{}.solids + R"(<box name="t" x="10" y="10" z="10"/>)",
            .volumes =
                volume("core", "", "t") + volume("part", physvol("core", R"(<position z="20"/>)"))};
  EXPECT_EQ(path(read(file), {0, 0, 0}, {0, 0, 1}), "part 1.5, core 1, part 0.5, world 47");
  file.placement = R"(<scale z="-1"/>)";
  EXPECT_EQ(path(read(file), {0, 0, 0}, {0, 0, -1}), "part 1.5, core 1, part 0.5, world 47");
}

TEST_F(Gdml, KeepsVolumesApartThatDifferOnlyInTheirAddress) {
  model::Detector const detector = read(
      {.volumes = volume("A::B0x1111", "", "s", "G4_Pb") + volume("A::B0x2222", "", "s", "G4_AIR") +
                  volume("part", physvol("A::B0x1111") + physvol("A::B0x2222"))});
  ASSERT_EQ(detector.volumes.size(), 4U);
  EXPECT_EQ(detector.volumes[0].name, "A::B");
  EXPECT_EQ(detector.volumes[1].name, "A::B");
  EXPECT_EQ(detector.materials[detector.volumes[0].material].name, "G4_Pb");
  EXPECT_EQ(detector.materials[detector.volumes[1].material].name, "G4_AIR");
}

TEST_F(Gdml, TakesTheFirstOfTwoDefinitions) {
  EXPECT_EQ(along_x({.solids = File{}.solids + R"(<box name="s" x="90" y="90" z="90"/>)"}),
            "world 9, part 2, world 49");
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

TEST_F(Gdml, ReadsWaterWrittenInEachWay) {
  std::string const elements =
      R"(<element name="h" Z="1"><atom value="1"/></element>)"
      R"(<isotope name="a" Z="8" N="15"><atom value="15" unit="g/mole"/></isotope>)"
      R"(<isotope name="b" Z="8" N="19"><atom value="19"/></isotope>)"
      R"(<element name="o"><fraction ref="a" n="0.75"/><fraction ref="b" n="0.25"/></element>)"
      R"(<material name="gas" Z="8"><D value="0.001"/><atom value="16"/></material>)";
  double const molecules = 6.02214076e23 / 18;
  for (char const* const recipe :
       {R"(<D value="1"/><composite ref="h" n="2"/><composite ref="o" n="1"/>)",
        R"(<D value="1000" unit="kg/m3"/><fraction ref="h" n="1/9"/><fraction ref="o" n="8/9"/>)",
        R"(<Dref ref="rho"/><fraction ref="h" n="1/9"/><fraction ref="gas" n="8/9"/>)"}) {
    Material const water = material(
        fmt::format(R"({}<material name="m"><MEE value="78"/>{}</material>)", elements, recipe),
        R"(<quantity name="rho" value="1" unit="g/cm3"/>)");
    ASSERT_EQ(water.elements.size(), 2U) << recipe;
    EXPECT_NEAR(water.elements[0].atom_density / molecules, 2, 1e-6) << recipe;
    EXPECT_NEAR(water.elements[1].atom_density / molecules, 1, 1e-6) << recipe;
    EXPECT_DOUBLE_EQ(water.mean_excitation_energy, 78e-6);
  }
}

TEST_F(Gdml, WarnsOfWhatGeant4AcceptsButIsLikelyAMistake) {
  std::string const short_fractions =
      R"(<material name="m"><D value="2"/><fraction ref="G4_Pb" n="0.9"/></material>)";
  EXPECT_TRUE(says(warning({.materials = short_fractions}),
                   "a.gdml:4: <material> 'm': the mass fractions add up to 0.9"));
  EXPECT_EQ(material(short_fractions).elements.at(0).atom_density,
            material(replaced(short_fractions, "0.9", "1")).elements.at(0).atom_density);
  EXPECT_TRUE(says(warning({.materials = replaced(File{}.materials, R"(<D value="11"/>)", "")}),
                   "a.gdml:4: <material> 'm': it has no density"));
  EXPECT_TRUE(says(warning({.solids = R"(<box name="s" x="1" y="1" z="1" lUnit="cm"/>)"}),
                   "a.gdml:5: <box> 's': the unknown attribute 'lUnit' is ignored; did you mean "
                   "'lunit'?"));
}

TEST_F(Gdml, HandsARegionsCutsDownToItsDaughters) {
  model::Detector const detector =
      read({.volumes = volume("cell") + volume("calo0x12", physvol("cell")) +
                       volume("part", physvol("calo0x12") + physvol("cell")),
            .userinfo = R"(<auxiliary auxtype="Region" auxvalue="r">
                <auxiliary auxtype="volume" auxvalue="calo"/>
                <auxiliary auxtype="ecut" auxvalue="2" auxunit="mm"/></auxiliary>)"});
  auto const daughter = [&](model::Volume const& mother, int index) {
    return detector.volumes[mother.daughters.at(index).volume];
  };
  model::Volume const part = daughter(detector.volumes.back(), 0);
  EXPECT_EQ(daughter(daughter(part, 0), 0).cuts, (model::RangeCuts{0.07, 0.2}));
  EXPECT_EQ(daughter(part, 1).cuts, (model::RangeCuts{0.07, 0.07}));
}

TEST_F(Gdml, GivesARegionEveryVolumeOfItsName) {
  model::Detector const detector =
      read({.volumes = volume("calo0x1") + volume("calo0x2") +
                       volume("part", physvol("calo0x1") + physvol("calo0x2")),
            .userinfo = R"(<auxiliary auxtype="Region" auxvalue="r">
                <auxiliary auxtype="volume" auxvalue="calo"/>
                <auxiliary auxtype="ecut" auxvalue="2" auxunit="mm"/></auxiliary>)"});
  EXPECT_EQ(std::ranges::count(detector.volumes, model::RangeCuts{0.07, 0.2}, &model::Volume::cuts),
            2);
}

TEST_F(Gdml, WarnsOfAMisspeltCutAndOfAHiddenUnit) {
  EXPECT_TRUE(says(warning({.userinfo = R"(<auxiliary auxtype="Region" auxvalue="r">
                <auxiliary auxtype="eCut" auxvalue="2" auxunit="mm"/></auxiliary>)"}),
                   "it is ignored: a region takes"));
  EXPECT_TRUE(
      says(warning({.defines = R"(<constant name="m" value="2"/>)"}), "in place of the unit"));
  EXPECT_EQ(warning({.defines = R"(<constant name="m" value="1000"/>)"}), "");
}

TEST_F(Gdml, ReadsFilesAsEditorsSaveThem) {
  std::string const text = File{}.text();
  std::string utf16 = "\xFF\xFE";
  for (char const letter : text) utf16 += {letter, '\0'};
  std::string const latin1 = replaced(text, "?>", " encoding=\"ISO-8859-1\"?><!-- 5 \xB5m -->");
  std::string const schema = replaced(
      text, "<gdml>", R"(<!DOCTYPE gdml><gdml xsi:noNamespaceSchemaLocation="absent.xsd">)");
  for (std::string const& form :
       {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), byte_order_mark + text, utf16,
        latin1, schema, replaced(text, "\"", "'"), replaced(text, "ref=\"", "ref = \" "),
        text.substr(text.find('\n'))}) {
    EXPECT_EQ(path(read_text(form), {0, 0, 0}, {1, 0, 0}), "part 1, world 49") << form;
  }
  for (char const* const name : {"a.gdml.gz", "MY DETECTOR.GDML"}) {
    EXPECT_EQ(read_gdml(write_gzip(folder / name, text)).volumes.size(), 2U) << name;
  }
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadNumber) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(x="width")", R"(cannot evaluate "width")"},
      {R"(x="")", "cannot evaluate"},
      {R"(x="1,5")", R"("1,5" is not one number; the decimal mark is a point)"},
      {R"(x="1/0")", R"("1/0" is not a finite number)"},
      {R"(x="nan")", R"(cannot evaluate "nan")"},
      {R"(x="1e999")", R"("1e999" is not a finite number)"},
      {R"x(x="log(-1)")x", R"x("log(-1)" is not a finite number)x"},
      {R"(x="m[1]")", R"(cannot evaluate "m[1]": 'm_0' has no value: an index is out of range)"},
      {R"(x="1e14")", "x is beyond the limit of 1e+12 cm"},
      {R"(x="1" unit="CM")", R"(unit="CM" is not one of mm, millimeter, cm)"},
      {R"(x="1" unit="deg")", R"(unit="deg" is not one of mm)"}};
  for (auto const& [attributes, cause] : cases) {
    EXPECT_TRUE(says(error({.defines = fmt::format(R"(<position name="p" {}/>)", attributes)}),
                     std::string("a.gdml:3: <position> 'p': ") + cause));
  }
  EXPECT_TRUE(
      says(error({.defines = R"(<constant name="a" value="1"/><constant name="a" value="2"/>)"}),
           "a.gdml:3: <constant> 'a': this name is already defined"));
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadMaterial) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(Z="0"><D value="0"/><atom value="0"/>)", "'m': Z is 0"},
      {R"(Z="101"><D value="1"/><atom value="258"/>)", "a whole number from 1 to 100"},
      {R"(Z="1"><D value="1"/>)", "'m': it needs an <atom>"},
      {R"(Z="1"><D value="-1"/><atom value="1"/>)", "the density is -1"},
      {R"(state="plasma">)", R"(state="plasma" is not one of)"},
      {R"(><D value="1"/><fraction ref="G4_Xx" n="1"/>)", "'G4_Xx' is neither defined"},
      {R"(><D value="1"/><fraction ref="G4_Pb" n="0"/>)", "add up to 0"},
      {R"(><D value="1"/><composite ref="Xx" n="1"/>)", "no element 'Xx'"},
      {R"(><fraction ref="H" n="1"/><composite ref="O" n="1"/>)", "it mixes"}};
  for (auto const& [rest, cause] : cases) {
    std::string const message =
        error({.materials = fmt::format(R"(<material name="m" {}</material>)", rest)});
    EXPECT_TRUE(says(message, "a.gdml:4: "));
    EXPECT_TRUE(says(message, cause));
  }
}

TEST_F(Gdml, NamesTheLineAndCauseOfABadSolid) {
  std::pair<char const*, char const*> const cases[] = {
      {R"(<twistedbox name="s"/>)",
       "<twistedbox> 's': this version does not support this kind of solid"},
      {R"(<box name="s" x="1" y="1"/>)", "<box> 's': z must be above 0"},
      {R"(<box x="1" y="1" z="1"/>)", "<box>: the attribute 'name' is missing"},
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

TEST_F(Gdml, NamesTheLineAndCauseOfABadStructure) {
  std::pair<std::string, char const*> const cases[] = {
      {volume("part", physvol("part")), "<volumeref> in 'part': the volume 'part' contains itself"},
      {volume("part", physvol("world")), "<volumeref> in 'part': no volume 'world' is defined"},
      {volume("part", "", "S"), "<solidref> in 'part': no solid 'S' is defined"},
      {volume("part", "", "s", "G4_PB"), "<materialref> in 'part': 'G4_PB' is neither defined"},
      {volume("part", "<replicavol/>"), "<replicavol> in 'part': it needs a <volumeref>"},
      {R"(<volume name="part"/>)", "<volume> 'part': it needs a <solidref> and a <materialref>"},
      {volume("part", "<border/>"), "<border> in 'part': this version does not support"}};
  for (auto const& [volumes, cause] : cases) {
    EXPECT_TRUE(says(error({.volumes = volumes}), std::string("a.gdml:6: ") + cause));
  }
  EXPECT_TRUE(says(error({.placement = R"(<scale x="2"/>)"}),
                   "a.gdml:8: <scale> in 'world': a placement can mirror but not stretch"));
  EXPECT_TRUE(says(error({.placement = R"(<rotationref ref="r"/>)"}),
                   "a.gdml:8: <rotationref> in 'world': no rotation 'r' is defined"));
  EXPECT_TRUE(says(error({.userinfo = R"(<auxiliary auxtype="Region">)"
                                      R"(<auxiliary auxtype="volume" auxvalue="x"/></auxiliary>)"}),
                   "a.gdml:9: <auxiliary>: the region names the volume 'x'"));
}

TEST_F(Gdml, RefusesWhatIsNotAWholeGdmlFile) {
  std::string const text = File{}.text();
  EXPECT_TRUE(says(refusal([&] { read_gdml(folder / "b.gdml"); }), "b.gdml: cannot open the file"));
  EXPECT_TRUE(says(refusal([&] { read_gdml(folder); }), "cannot read the file: Is a directory"));
  EXPECT_TRUE(says(error_of_text(""), "a.gdml: the file is empty"));
  EXPECT_TRUE(says(error_of_text("<html/>"), "a.gdml:1: <html>: this is not GDML"));
  EXPECT_TRUE(says(error_of_text("<gdml/>"), "a.gdml:1: <gdml>: there is no <setup>"));
  EXPECT_TRUE(says(error_of_text(replaced(text, "</materials>", "</Materials>")),
                   "a.gdml:4: malformed or cut-short XML"));
  EXPECT_TRUE(says(error_of_text(replaced(text, "?>", "?><!-- 5 \xB5m -->")),
                   "a.gdml:1: malformed or cut-short XML"));
  for (std::size_t size = 1; size + 1 < text.size(); size += 7) {
    EXPECT_TRUE(says(error_of_text(text.substr(0, size)), "malformed or cut-short XML")) << size;
  }

  auto const zipped = write_gzip(folder / "a.gz", text);
  std::filesystem::resize_file(zipped, std::filesystem::file_size(zipped) - 4);
  EXPECT_TRUE(says(refusal([&] { read_gdml(zipped); }), "a.gz: the gzip data is damaged or cut"));
}

TEST_F(Gdml, CountsLinesBeyond65535) {
  EXPECT_TRUE(says(error({.solids = std::string(70'000, '\n') + R"(<twistedbox name="s"/>)"}),
                   "a.gdml:70005: <twistedbox>"));
}

TEST_F(Gdml, LimitsTheSizeAfterUnzipping) {
  auto const file = write_gzip(folder / "a.gz", std::string(mebibyte, ' '), 257);
  EXPECT_TRUE(says(refusal([&] { read_gdml(file); }), "more than the limit of 256 MiB"));
}

TEST_F(Gdml, LimitsTheNestingOfXml) {
  std::string const nested = replaced(std::string(300, '(') + std::string(300, ')'), "(", "<a>");
  EXPECT_TRUE(says(error({.userinfo = replaced(nested, ")", "</a>")}), "depth"));
}

TEST_F(Gdml, LimitsTheNestingOfVolumes) {
  auto const nest = [](std::size_t depth) {
    std::string volumes = volume("1");
    for (std::size_t level = 2; level < depth; ++level) {
      volumes += volume(level + 1 == depth ? "part" : std::to_string(level),
                        physvol(std::to_string(level - 1)));
    }
    return File{.volumes = volumes};
  };
  model::Detector const deepest = read(nest(gdml::max_volume_depth));
  EXPECT_EQ(path(deepest, {0, 0, 0}, {1, 0, 0}).substr(0, 4), "1 1,");
  EXPECT_TRUE(says(error(nest(gdml::max_volume_depth + 1)), "nested deeper than the limit of 64"));
}

TEST_F(Gdml, LimitsTheDepthAndSizeOfBooleans) {
  auto const unions = [](std::size_t depth, bool doubling) {
    std::string solids = replaced(File{}.solids, "\"s\"", "\"0\"");
    for (std::size_t level = 1; level <= depth; ++level) {
      std::string const previous = std::to_string(level - 1);
      solids += boolean("union", level == depth ? "s" : std::to_string(level), previous,
                        doubling ? previous : "0");
    }
    return File{.solids = solids};
  };
  EXPECT_EQ(along_x(unions(gdml::max_boolean_depth, false)), "world 9, part 2, world 49");
  EXPECT_TRUE(says(error(unions(gdml::max_boolean_depth + 1, false)), "the limit of 256"));
  EXPECT_EQ(along_x(unions(12, true)), "world 9, part 2, world 49");
  EXPECT_TRUE(says(error(unions(16, true)), "more than the limit of 32768 solids"));
}

TEST_F(Gdml, LimitsTheElementsOfAMaterial) {
  std::string elements;
  std::string parts;
  for (std::size_t i = 1; i <= gdml::max_ingredients + 1; ++i) {
    elements += fmt::format(R"(<element name="{0}" Z="1"><atom value="{0}"/></element>)", i);
    parts += fmt::format(R"(<composite ref="{}" n="1"/>)", i);
  }
  EXPECT_TRUE(
      says(error({.materials = elements + R"(<material name="m">)" + parts + "</material>"}),
           "more than the limit of 256 elements"));
}

TEST_F(Gdml, LimitsThePlacementsThatRegionsMultiply) {
  // Each of 2001 regions gets its own copy of a volume with 2000 daughters.
  std::string cells;
  for (int i = 0; i < 2000; ++i) cells += physvol("cell");
  File file{.volumes = volume("cell") + volume("grid", cells)};
  std::string roots;
  for (int i = 1; i <= 2001; ++i) {
    file.volumes += volume(std::to_string(i), physvol("grid"));
    roots += physvol(std::to_string(i));
    file.userinfo +=
        fmt::format(R"(<auxiliary auxtype="Region"><auxiliary auxtype="volume" auxvalue="{0}"/>)"
                    R"(<auxiliary auxtype="ecut" auxvalue="{0}" auxunit="mm"/></auxiliary>)",
                    i);
  }
  file.volumes += volume("part", roots);
  EXPECT_TRUE(says(error(file), "more than the limit of 4000000 placements"));
}

}  // namespace
}  // namespace shower

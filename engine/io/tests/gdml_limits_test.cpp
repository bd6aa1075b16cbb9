#include "io/gdml/limits.hpp"
#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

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

TEST_F(Gdml, LimitsWhatAFewLinesMultiply) {
  std::string const cell = volume("cell");
  std::string assemblies = cell + assembly("0", physvol("cell"));
  for (int level = 1; level <= 40; ++level) {
    std::string const half = physvol(std::to_string(level - 1));
    assemblies += assembly(level == 40 ? "part" : std::to_string(level), half + half);
  }
  std::pair<std::string, char const*> const cases[] = {
      {assemblies, "4000000 placements"},
      {cell + volume("part", replica("x", 2'000'000'000, "1e-8")), "4000000 placements"},
      {cell + volume("part", loop(2'000'000'000, physvol("cell"))), "16000000 XML elements"},
      {loop(10'000, loop(10'000, "<skinsurface/>")), "16000000 XML elements"},
      {loop(300'000, volume(std::string(1000, 'a'))), "256 MiB"},
      {loop(300'000, cell), "262144 volumes"},
      {loop(60'000, R"(<volume name="v[i]"/>)"), "50000 faulty definitions"}};
  for (auto const& [volumes, limit] : cases) {
    EXPECT_TRUE(says(error({.defines = counter, .volumes = volumes}),
                     fmt::format("the geometry holds more than the limit of {}", limit)));
  }
}

TEST_F(Gdml, LimitsTheBitsOfAPath) {
  // Each of these levels takes 8 bits. The last one, which has no daughters, takes none.
  auto const nest = [](int levels) {
    File file{.defines = counter, .volumes = volume("0")};
    for (int level = 1; level <= levels + 1; ++level) {
      file.volumes += volume(level > levels ? "part" : std::to_string(level),
                             loop(129, physvol(std::to_string(level - 1))));
    }
    return file;
  };
  EXPECT_NO_THROW(Geometry(read(nest(8))));
  EXPECT_TRUE(says(error(nest(9)), "a.gdml:6: <volume> '1': it lies under so many placements"));
}

TEST_F(Gdml, LimitsThePrimitivesOfAllBooleans) {
  std::string solids = boolean("union", "0", "hall", "hall");
  for (int level = 1; level < 14; ++level) {
    std::string const half = std::to_string(level - 1);
    solids += boolean("union", level == 13 ? "s" : std::to_string(level), half, half);
  }
  auto const slices = [&](int count) {
    return File{.solids = solids,
                .volumes = volume("cell") + volume("part", replica("x", count, "1"))};
  };
  EXPECT_EQ(error(slices(121)), "no error");
  EXPECT_TRUE(says(error(slices(122)), "the limit of 2000000 primitives in the boolean solids"));
}

TEST_F(Gdml, LimitsTheNestingOfExpressions) {
  for (char const opening : {'(', '-'}) {
    std::string const position = fmt::format(R"(<position x="{}1"/>)", std::string(300, opening));
    EXPECT_TRUE(says(error({.placement = position}), "nested deeper than the limit of 256"));
  }
}

}  // namespace
}  // namespace shower

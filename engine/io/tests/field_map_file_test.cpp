#include "io/tables/maps/field_map_file.hpp"

#include "io/tests/reading.hpp"

namespace shower {
namespace {

std::string const round_map = R"(# A comment.
format 1
r z Br Bz
0 -10 0 1
0 10 0 2
5 -10 0.5 3
5 10 0.25 4
)";

class FieldMapFile : public ScratchTest {
 protected:
  [[nodiscard]] Vec3d field(std::string const& text, Vec3d point) const {
    return read_field_map(write("map.txt", text)).view().at(point);
  }

  [[nodiscard]] std::string error(std::string const& text) const {
    return refusal([&] { read_field_map(write("map.txt", text)); });
  }
};

TEST_F(FieldMapFile, GivesItsNodes) {
  EXPECT_EQ(list(field(round_map, {0, 5, 10})), list({0, 0.25, 4}));
  EXPECT_EQ(list(field(round_map, {0, 0, 0})), list({0, 0, 1.5}));
  EXPECT_EQ(list(field("r z bphi br bz\n1 0 2 0 0\n1 1 2 0 0\n2 0 2 0 0\n2 1 2 0 0", {0, 2, 1})),
            list({-2, 0, 0}));
  std::string cube = "z y x Bx By Bz\n";
  for (int const i : {5, 0, 7, 2, 1, 6, 3, 4}) {
    cube += fmt::format("{2} {1} {0} {0} {1} {2}\n", i & 1, i & 2, i & 4);
  }
  EXPECT_EQ(list(field(cube, {0.5, 0.5, 3})), list({0.5, 0.5, 3}));
}

TEST_F(FieldMapFile, ReadsAlikeHoweverItWasSaved) {
  Vec3d const point{1, 2, 3};
  Vec3d const clean = field(round_map, point);
  std::string const rows = round_map.substr(round_map.find("r z"));
  for (std::string const& text :
       {replaced(round_map, "\n", "\r\n"), replaced(round_map, "\n", "\r"),
        byte_order_mark + round_map, replaced(round_map, "\n", " \n\n"), replaced(rows, " ", ","),
        replaced(rows, " ", "\t"), replaced(rows, " ", "; "), replaced(rows, "r z Br", "R Z BR"),
        replaced(rows, "0.5", "+5E-1"), rows + ",,,\n",
        replaced(replaced(rows, "\n", " 7\n"), "Bz 7", "Bz |B|"),
        replaced(rows, "2\n", "2 # Here.\n"),
        std::string("\"r (m)\",\"z [mm]\",\"Br [kG]\",\"Bz mT\"\n0,-100,0,1000\n0,100,0,2000\n"
                    "0.05,-100,5,3000\n0.05,100,2.5,4000")}) {
    EXPECT_LT(norm(field(text, point) - clean), 1e-14) << text;
  }
  EXPECT_EQ(list(read_field_map(write_gzip(folder / "map.gz", round_map)).view().at(point)),
            list(clean));
}

TEST_F(FieldMapFile, NamesThePlaceAndTheCauseOfAFault) {
  struct Fault {
    char const* from;
    char const* to;
    char const* message;
  };
  for (auto const& [from, to, message] : std::initializer_list<Fault>{
           {"format 1", "format 2", "map.txt:2: this version reads format 1, not 2"},
           {"r z Br Bz\n", "", "map.txt:3: the map has no header"},
           {"Br Bz", "Br Br", "map.txt:3: the header must have one column 'br'"},
           {"0.5", "0,5", "is not a number with the decimal mark of the other rows"},
           {"0.5", "nan", "map.txt:6: "},
           {"0.5", "half", "map.txt:6: "},
           {"0.5", "(0.5)", "map.txt:6: the br '(0.5)' is not a number"},
           {"0.5", "5000", "map.txt:6: br is 5000 T, past the limit"},
           {"5 -10", "-5 -10", "map.txt:6: r cannot be -5 cm"},
           {"5 10", "5 -10", "map.txt:7: line 6 has given this node already"},
           {"5 10 0.25 4\n", "", "no row gives the node at r = 5, z = 10 cm"},
           {"5 10", "5 11", "the 3 values of z from -10 to 11 cm are not evenly spaced"},
           {"\n5 ", "\n0 ", "the grid needs at least two values of r"}}) {
    EXPECT_TRUE(says(error(replaced(round_map, from, to)), message));
  }
  EXPECT_TRUE(says(error(""), "map.txt: the file is empty"));
  EXPECT_TRUE(says(error("r z Br Bz\n"), "the map has no rows"));
}

TEST_F(FieldMapFile, RefusesAFileWithNoEnd) {
  auto const endless = [&](char filler) {
    auto const file = write_gzip(folder / "map.gz", std::string(1 << 20, filler), 20);
    return refusal([&] { read_field_map(file); });
  };
  EXPECT_TRUE(says(endless('\n'), "past the limit"));
  EXPECT_TRUE(says(endless(' '), "the line is longer than the limit"));
}

}  // namespace
}  // namespace shower

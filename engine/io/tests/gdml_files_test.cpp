#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

/// A file of this text with a document type.
std::string declaring(std::string_view declarations, File const& file) {
  return replaced(file.text(), "<gdml>", fmt::format("<!DOCTYPE gdml [{}]><gdml>", declarations));
}

/// A module whose world, `inner`, is a cube of 4 mm.
std::string module_text(std::string_view content = "") {
  return fmt::format(R"(<gdml><define><constant name="side" value="4"/></define>
<solids><box name="cube" x="side" y="side" z="side"/></solids><structure>{}{}</structure>
<setup name="Default" version="1"><world ref="inner"/></setup></gdml>)",
                     volume("spare", "", "cube", "G4_W"), volume("inner", content, "cube", "G4_W"));
}

std::string module_placement(std::string_view name, std::string_view attributes = "") {
  return fmt::format(R"(<physvol><file name="{}" {}/></physvol>)", name, attributes);
}

File with_module(std::string_view name, std::string_view attributes = "") {
  return {.defines = R"(<constant name="side" value="99"/>)",
          .volumes = volume("part", module_placement(name, attributes))};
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

TEST_F(Gdml, ExpandsEntitiesOfTextAndOfFiles) {
  std::filesystem::create_directory(folder / "parts");
  write("parts/box.xml", R"(<box name="s" x="&width;" y="9" z="9"/>)");
  write_gzip(folder / "zipped.xml.gz", R"(<box name="s" x="&width;" y="9" z="9"/>)");
  write("list.ent", R"(<!ENTITY box SYSTEM "parts/box.xml">)");
  for (char const* const box : {R"(<!ENTITY box SYSTEM "parts/box.xml">)",
                                R"(<!ENTITY box SYSTEM "./parts/../zipped.xml">)",
                                R"(<!ENTITY % list SYSTEM "list.ent">%list;)",
                                R"(<!ENTITY box '<box name="s" x="&width;" y="9" z="9"/>'>)"}) {
    std::string const text =
        declaring(std::string(R"(<!ENTITY width "3*cm">)") + box, {.solids = "&box;"});
    EXPECT_EQ(path(read_text(text), {0, 0, 0}, {1, 0, 0}), "part 1.5, world 48.5") << box;
  }
}

TEST_F(Gdml, NamesTheFileAndLineOfAFaultInAnEntityOrModule) {
  write("box.xml", "\n<box name=\"s\"/>");
  EXPECT_TRUE(says(error_of_text(declaring(R"(<!ENTITY e SYSTEM "box.xml">)", {.solids = "&e;"})),
                   "box.xml:2: <box> 's': x must be above 0"));
  write("b.gdml", module_text("<physvol><border/></physvol>"));
  EXPECT_TRUE(says(error(with_module("b.gdml")), "b.gdml:2: <border> in 'inner'"));
  EXPECT_TRUE(says(error(with_module("c.gdml")), "a.gdml:6: <file> 'c.gdml': there is no file"));
}

TEST_F(Gdml, PlacesAModulesWorldOrNamedVolumeWithItsOwnConstants) {
  write("b.gdml", module_text());
  write_gzip(folder / "c.gdml.gz", module_text());
  for (char const* const name : {"b.gdml", "c.gdml", "c.gdml.gz"}) {
    EXPECT_EQ(along_x(with_module(name)), "world 9, part 0.8, inner 0.4, part 0.8, world 49");
  }
  EXPECT_EQ(along_x(with_module("b.gdml", R"(volname="spare")")),
            "world 9, part 0.8, spare 0.4, part 0.8, world 49");
  File const twice{.volumes =
                       volume("part", module_placement("b.gdml") + module_placement("./b.gdml"))};
  EXPECT_EQ(read(twice).volumes.size(), 3U);
}

TEST_F(Gdml, OpensNoFileOutsideTheGeometrysFolder) {
  std::filesystem::create_directory(folder / "in");
  std::string const outside = write("b.gdml", module_text());
  std::filesystem::create_symlink(outside, folder / "in/link.gdml");
  std::filesystem::create_directory_symlink(folder, folder / "in/up");
  auto const error_inside = [&](std::string const& text) {
    return refusal([&] { read_gdml(write("in/a.gdml", text)); });
  };
  for (std::string const& name : std::initializer_list<std::string>{
           "../b.gdml", outside, "link.gdml", "up/b.gdml", "file://" + outside}) {
    char const* const cause = name.starts_with("file:") ? "is a URL" : "is outside the geometry's";
    std::string const entity = fmt::format(R"(e SYSTEM "{}")", name);
    EXPECT_TRUE(says(error_inside(with_module(name).text()), cause));
    EXPECT_TRUE(
        says(error_inside(declaring("<!ENTITY " + entity + ">", {.defines = "&e;"})), cause));
    EXPECT_TRUE(says(error_inside(declaring("<!ENTITY % " + entity + ">%e;", {})), cause));
  }
}

TEST_F(Gdml, RefusesAnEntityOrModuleWithoutEnd) {
  std::string doubling = R"(<!ENTITY e0 ")" + std::string(1000, ' ') + R"(">)";
  for (int i = 0; i < 60; ++i)
    doubling += fmt::format(R"(<!ENTITY e{0} "&e{1};&e{1};">)", i + 1, i);
  for (char const* const use : {"&e60;", R"(<constant name="a" value="1&e60;"/>)"}) {
    EXPECT_TRUE(says(error_of_text(declaring(doubling, {.defines = use})),
                     "a.gdml:3: entities expand to more than the limit of 16 MiB"));
  }
  write("e.xml", "&e;");
  for (char const* const cycle : {R"(<!ENTITY e "&e;">)", R"(<!ENTITY e SYSTEM "e.xml">)"}) {
    EXPECT_TRUE(says(error_of_text(declaring(cycle, {.defines = "&e;"})), "recursive entity"));
  }
  write("b.gdml", module_text(module_placement("b.gdml")));
  EXPECT_TRUE(says(error(with_module("b.gdml")), "b.gdml:2: <file> 'b.gdml': the module contains"));
  EXPECT_TRUE(says(error(with_module("a.gdml")), "the module contains itself"));
}

TEST_F(Gdml, LimitsTheNestingAndNumberOfFiles) {
  std::string chain;
  for (int i = 0; i <= 33; ++i) {
    write(fmt::format("{}.gdml", i), module_text(module_placement(fmt::format("{}.gdml", i + 1))));
    write(fmt::format("{}.xml", i), fmt::format("&e{};", i + 1));
    chain += fmt::format(R"(<!ENTITY e{0} SYSTEM "{0}.xml">)", i);
  }
  EXPECT_TRUE(says(error(with_module("0.gdml")), "modules are nested deeper than the limit of 32"));
  EXPECT_TRUE(says(error_of_text(declaring(chain, {.defines = "&e0;"})),
                   "entities are nested deeper than the limit of 32"));
  write("blank.xml", " ");
  File const many{.defines = replaced(std::string(10'001, '*'), "*", "&e;")};
  EXPECT_TRUE(says(error_of_text(declaring(R"(<!ENTITY e SYSTEM "blank.xml">)", many)),
                   "the limit of 10000 modules and inclusions"));
}

}  // namespace
}  // namespace shower

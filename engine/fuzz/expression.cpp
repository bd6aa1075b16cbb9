#include "fuzz/fuzz.hpp"
#include "io/gdml/values/evaluator.hpp"

void shower::fuzz::parse(std::string_view input) {
  static std::filesystem::path const file = write("main.gdml", "<gdml/>");
  static gdml::Budget budget;
  static gdml::Document const document(file, gdml::Folder(file, {}), budget);
  static gdml::NameMap<double> const numbers{{"i", 2}, {"huge", 1e308}, {"v_0", -1}, {"m_1_0", 0}};

  gdml::Element const source(document);
  if (input.starts_with('[')) {
    require(gdml::expand_indices(source, input, numbers).find('[') == std::string::npos,
            "an index is left in a name");
  } else {
    require(std::isfinite(gdml::evaluate(source, input, numbers)), "a value is not finite");
  }
}

#include "io/gdml/text/geant4_copy.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <map>
#include <span>
#include <stdexcept>
#include <utility>

#include "io/gdml/loose_names.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {
namespace {

/// Geant4 cuts a material's name at `0x`, so `Mix10x10` and `Mix10x20` would be one.
constexpr std::string_view hidden_times = "0{x}";

constexpr std::string_view dropped_tags[] = {"userinfo",    "extension",     "auxiliary",
                                             "skinsurface", "bordersurface", "opticalsurface",
                                             "property"};
constexpr std::string_view matter_tags[] = {"isotope", "element", "material"};
constexpr std::string_view matter_references[] = {"materialref", "fraction", "composite"};
constexpr std::string_view name_attributes[] = {"name",    "ref",     "solid",   "volname",
                                                "vertex1", "vertex2", "vertex3", "vertex4"};
constexpr std::string_view word_attributes[] = {"unit", "lunit", "aunit",  "type",
                                                "axis", "state", "formula"};
/// Geant4 overwrites the first two with their units, and has room for four planes of the others.
constexpr std::string_view misread_dimensions[] = {"para_dimensions", "hype_dimensions",
                                                   "polycone_dimensions", "polyhedra_dimensions"};

bool is_among(std::span<std::string_view const> words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool has_misread_dimensions(Element element) {
  for (Element const child : element.children()) {
    if (is_among(misread_dimensions, child.tag()) || has_misread_dimensions(child)) return true;
  }
  return false;
}

/// What the files of a copy share.
struct CopyPlan {
  Folder source;
  std::filesystem::path target;
  Budget budget{};
  std::map<std::filesystem::path, std::filesystem::path> copies{};
  LooseNames<std::string> matter{};
};

class CopyWriter {
 public:
  static std::filesystem::path copy(std::filesystem::path const& path, CopyPlan& plan) {
    auto const [entry, is_new] =
        plan.copies.try_emplace(std::filesystem::weakly_canonical(path),
                                plan.target / fmt::format("{}.gdml", plan.copies.size()));
    if (is_new) CopyWriter(plan, entry->second).write_file(path);
    return entry->second;
  }

 private:
  CopyWriter(CopyPlan& plan, std::filesystem::path const& path) : plan_(plan), file_(path) {}

  void write_file(std::filesystem::path const& path) {
    Document const document(path, plan_.source, plan_.budget);
    file_ << "<gdml>\n";
    write_children(Element(document));
    if (!(file_ << "</gdml>\n" << std::flush)) {
      throw std::runtime_error("cannot write Geant4's copy of the geometry in " +
                               plan_.target.string());
    }
  }

  void write_children(Element parent) {
    defines_.for_each_child(parent, [&](Element child) {
      write(child);
      if (parent.tag() == "define") defines_.read(child);
    });
  }

  void write(Element element) {
    std::string_view const tag = element.tag();
    if (is_among(dropped_tags, tag)) return;
    if (tag == "divisionvol" || (tag == "paramvol" && has_misread_dimensions(element))) {
      // Geant4's divisions share one rotation, which each copy in phi turns further.
      file_ << "<physvol name=\"" << repeated_placeholder << "\">";
      for (Element const child : element.children()) {
        if (child.tag() == "volumeref") write(child);
      }
      file_ << "</physvol>\n";
    } else if (tag == "parameterised_position_size") {
      write_children(element);
    } else if (tag == "parameters") {
      file_ << "<parameterised_position_size>";
      write_plainly(element);
      file_ << "</parameterised_position_size>\n";
    } else {
      write_plainly(element);
    }
  }

  void write_plainly(Element element) {
    std::string_view const tag = element.tag();
    file_ << '<' << tag;
    for (std::string_view const name : element.attribute_names()) {
      bool const has_prefix = name.find(':') != std::string_view::npos;
      if (has_prefix || name == "xmlns" || name == Document::text_name) continue;
      if (tag == "physvol" && name == "name") continue;
      file_ << ' ' << name << "=\"";
      write_escaped(value(element, name));
      file_ << '"';
    }
    // Without a unit, Geant4 multiplies these by 0. This one is 1, for an angle too.
    if ((tag == "width" || tag == "offset") && !element.attribute("unit")) file_ << " unit=\"mm\"";
    file_ << '>';
    if (tag == "expression") write_escaped(with_variables(element.text()));
    write_children(element);
    file_ << "</" << tag << ">\n";
  }

  std::string value(Element element, std::string_view attribute) {
    std::string_view const tag = element.tag();
    std::string_view const text = element.required(attribute);
    if (tag == "file" && attribute == "name") {
      return copy(find_module(element), plan_).string();
    }
    if (tag == "matrix" && attribute == "values")
      return with_variables(defines_.matrix_values(element));
    if (is_among(word_attributes, attribute)) return std::string(text);
    if (!is_among(name_attributes, attribute)) return with_variables(text);
    std::string name = defines_.name(element, attribute);
    if (!is_among(matter_tags, tag) && !is_among(matter_references, tag)) return name;
    if (attribute == "name") {
      plan_.matter.add(name, replace_each(LooseNames<std::string>::key(name), "0x", hidden_times));
    }
    std::string const* const known = plan_.matter.find(name);
    return known != nullptr ? *known : std::string(trim(name));
  }

  std::filesystem::path find_module(Element file) const try {
    return plan_.source.find(file.required("name"), file.document().files.front());
  } catch (InputError const& error) {
    file.fail("{}", error.what());
  }

  /// Puts in the present value of each variable that a loop has set.
  [[nodiscard]] std::string with_variables(std::string_view expression) const {
    auto const in_word = [](unsigned char letter) { return letter == '_' || std::isalnum(letter); };
    std::string result;
    while (!expression.empty()) {
      auto const length = std::ranges::find_if_not(expression, in_word) - expression.begin();
      std::string_view const word = expression.substr(0, std::max<std::size_t>(length, 1));
      auto const number = defines_.loop_value(word);
      result += number ? fmt::format("({})", *number) : word;
      expression.remove_prefix(word.size());
    }
    return result;
  }

  void write_escaped(std::string_view text) {
    for (char const letter : text) {
      if (std::string_view("<>&\"").find(letter) == std::string_view::npos) {
        file_.put(letter);
      } else {
        file_ << "&#" << int{letter} << ';';
      }
    }
  }

  CopyPlan& plan_;
  std::ofstream file_;
  Defines defines_;
};

}  // namespace

std::filesystem::path copy_for_geant4(std::filesystem::path const& path, GdmlOptions const& options,
                                      std::filesystem::path const& folder) {
  CopyPlan plan{Folder(path, options), folder};
  plan.budget.silence();
  return CopyWriter::copy(path, plan);
}

std::string restored_name(std::string_view name) {
  return without_address(replace_each(name, hidden_times, "0x"));
}

}  // namespace shower::gdml

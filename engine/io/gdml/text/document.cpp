#include "io/gdml/text/document.hpp"

// Declares the functions that bound the expansion of entities.
#define XML_DTD 1
#include <expat.h>
#include <iconv.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <new>
#include <unordered_map>

#include "io/gdml/limits.hpp"

namespace shower::gdml {
namespace {

using ParserHandle = std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)>;

/// Teaches Expat an encoding of one byte a character, such as windows-1252.
int describe_encoding(void* /*user_data*/, char const* name, XML_Encoding* encoding) {
  iconv_t converter = iconv_open("WCHAR_T", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return XML_STATUS_ERROR;
  for (int code = 0; code < 256; ++code) {
    auto byte = static_cast<char>(code);
    wchar_t letter = 0;
    char* from = &byte;
    char* to = reinterpret_cast<char*>(&letter);
    std::size_t unread = 1;
    std::size_t room = sizeof letter;
    iconv(converter, &from, &unread, &to, &room);
    encoding->map[code] = room == 0 ? letter : -1;
  }
  iconv_close(converter);
  return XML_STATUS_OK;
}

/// Fills a `Document` from Expat's events.
class DocumentBuilder {
 public:
  DocumentBuilder(Document& document, Folder const& folder) : document_(document), folder_(folder) {
    if (!root_) throw std::bad_alloc();
    XML_Parser parser = root_.get();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, handler<&DocumentBuilder::open_element>,
                          handler<&DocumentBuilder::close_element>);
    XML_SetCharacterDataHandler(parser, handler<&DocumentBuilder::add_text>);
    XML_SetStartDoctypeDeclHandler(parser, handler<&DocumentBuilder::note_doctype>);
    XML_SetEntityDeclHandler(parser, handler<&DocumentBuilder::count_entity>);
    XML_SetAttlistDeclHandler(parser, handler<&DocumentBuilder::count_default>);
    XML_SetSkippedEntityHandler(parser, handler<&DocumentBuilder::refuse_undeclared>);
    XML_SetUnknownEncodingHandler(parser, describe_encoding, nullptr);
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetExternalEntityRefHandler(
        parser,
        [](XML_Parser referrer, char const* context, char const* base, char const* name,
           char const*) -> int {
          auto* const builder = static_cast<DocumentBuilder*>(XML_GetUserData(referrer));
          handler<&DocumentBuilder::include>(builder, context, base, name);
          return builder->error_ ? XML_STATUS_ERROR : XML_STATUS_OK;
        });
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 1);
  }

  void build(std::filesystem::path const& path) {
    parse(root_.get(), path);
    document_.nodes.push_back({0, 0, attribute_count(), 0, 0, 0});
    document_.attributes.push_back({static_cast<std::uint32_t>(document_.values.size()), 0});
  }

 private:
  struct OpenFile {
    XML_Parser parser;
    std::uint16_t file;
  };

  /// Calls a method for Expat, through whose frames no exception may pass.
  template<auto method, class... Args>
  static void handler(void* user_data, Args... args) {
    auto& builder = *static_cast<DocumentBuilder*>(user_data);
    if (builder.error_) return;
    XML_Parser parser = builder.open_files_.back().parser;
    try {
      (builder.*method)(args...);
    } catch (...) {
      builder.error_ = std::current_exception();
      XML_StopParser(parser, XML_FALSE);
    }
  }

  template<class Error = LimitError, class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    auto const [parser, file] = open_files_.back();
    throw Error("{}:{}: {}", display_name(document_.files[file]), XML_GetCurrentLineNumber(parser),
                fmt::format(format, std::forward<Args>(args)...));
  }

  void spend(Resource resource, std::size_t amount) {
    if (!document_.budget.spend(resource, static_cast<double>(amount))) {
      fail("{}", Budget::excess(resource));
    }
  }

  /// A file that is too large costs as much as the largest, so the reading cannot go on.
  static std::string read_file(std::filesystem::path const& path) {
    try {
      return read_text_file(path, max_file_bytes);
    } catch (InputError const& error) {
      throw LimitError("{}", error.what());
    }
  }

  void parse(XML_Parser parser, std::filesystem::path const& path) {
    open_files_.push_back({parser, static_cast<std::uint16_t>(document_.files.size())});
    document_.files.push_back(path);
    if (XML_SetBase(parser, path.c_str()) != XML_STATUS_OK) throw std::bad_alloc();
    std::string const text = read_file(path);
    spend(Resource::bytes, text.size());
    // Expat counts the files of entities as expansion, so the threshold grows with each.
    bytes_read_ += text.size();
    XML_SetBillionLaughsAttackProtectionActivationThreshold(root_.get(),
                                                            bytes_read_ + max_entity_bytes);

    constexpr std::size_t chunk = max_tag_bytes / 4;
    for (std::size_t done = 0; done < text.size();) {
      std::string_view const part = std::string_view(text).substr(done, chunk);
      done += part.size();
      auto const status =
          XML_Parse(parser, part.data(), static_cast<int>(part.size()), done == text.size());
      if (error_) std::rethrow_exception(error_);
      if (status != XML_STATUS_OK && depth_ == 0 && !document_.nodes.empty()) {
        document_.budget.warn(fmt::format("{}:{}: as by Geant4, what follows the root is ignored",
                                          display_name(path), XML_GetCurrentLineNumber(parser)));
        break;
      }
      if (status != XML_STATUS_OK) explain(XML_GetErrorCode(parser));
      // Expat holds an unfinished tag, and scans it again with each chunk.
      if (static_cast<XML_Index>(done) - XML_GetCurrentByteIndex(parser) >
          static_cast<XML_Index>(max_tag_bytes)) {
        fail("a tag or comment is longer than the limit of {} MiB", max_tag_bytes / mebibyte);
      }
    }
    open_files_.pop_back();
  }

  [[noreturn]] void explain(XML_Error code) const {
    if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
      fail("entities expand to more than the limit of {} MiB", max_entity_bytes / mebibyte);
    }
    fail<InputError>("malformed or cut-short XML: {}", XML_ErrorString(code));
  }

  /// `base` is the file that declared the entity.
  void include(char const* context, char const* base, char const* name) {
    if (open_files_.size() > max_file_depth) {
      fail("entities are nested deeper than the limit of {}", max_file_depth);
    }
    std::filesystem::path path;
    try {
      path = folder_.find(name, base);
    } catch (InputError const& error) {
      // Most are web addresses, and declare nothing that the file needs.
      if (!context && name == external_dtd_) {
        unread_dtd_ = fmt::format(", and the DTD cannot be read: {}", error.what());
        return;
      }
      fail<InputError>("an entity cannot be read: {}", error.what());
    }
    spend(Resource::files, 1);
    // Each file's parser starts with a copy of the declarations.
    spend(Resource::xml_items, entities_ + names_.size());
    spend(Resource::bytes, declared_bytes_);
    ParserHandle const parser(
        XML_ExternalEntityParserCreate(open_files_.back().parser, context, nullptr),
        XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    parse(parser.get(), path);
  }

  void note_doctype(char const*, char const* system_name, char const*, int) {
    if (system_name) external_dtd_ = system_name;
  }

  void count_entity(char const* name, int, char const* value, int length, char const*,
                    char const* system_name, char const*, char const*) {
    declare(std::string_view(name).size() +
            (value ? length : std::string_view(system_name).size()));
  }

  void declare(std::size_t bytes) {
    if (++entities_ > max_entities)
      fail("there are more than the limit of {} entities", max_entities);
    declared_bytes_ += bytes;
  }

  /// An `<!ATTLIST>` gives an attribute a default, which each such element then copies.
  void count_default(char const* tag, char const* name, char const*, char const* value, int) {
    declare(std::strlen(tag) + std::strlen(name) + (value ? std::strlen(value) : 0));
    defaults_ = std::max(defaults_, ++defaults_by_tag_[tag]);
  }

  void refuse_undeclared(char const* name, int) {
    fail<InputError>("the entity '{:.80}' is not declared{}", name, unread_dtd_);
  }

  std::uint16_t name_index(std::string_view name) {
    if (auto const known = names_.find(name); known != names_.end()) return known->second;
    if (name.size() > max_xml_name_length) {
      fail("the XML name '{:.80}' is longer than the limit of {}", name, max_xml_name_length);
    }
    if (names_.size() == max_xml_names) {
      fail("there are more than the limit of {} kinds of element and attribute", max_xml_names);
    }
    auto const index = static_cast<std::uint16_t>(names_.size());
    names_.emplace(document_.names.emplace_back(name), index);
    return index;
  }

  [[nodiscard]] std::uint32_t attribute_count() const {
    return static_cast<std::uint32_t>(document_.attributes.size());
  }

  void add_attribute(std::string_view name, std::string_view value) {
    spend(Resource::xml_items, 1);
    document_.attributes.push_back(
        {static_cast<std::uint32_t>(document_.values.size()), name_index(name)});
    document_.values += value;
  }

  void open_element(char const* tag, char const** attributes) {
    if (++depth_ > max_xml_depth) fail("elements exceed the depth limit of {}", max_xml_depth);
    spend(Resource::xml_items, 1);
    auto const [parser, file] = open_files_.back();
    document_.nodes.push_back({0, current_, attribute_count(),
                               static_cast<std::uint32_t>(XML_GetCurrentLineNumber(parser)),
                               name_index(tag), file});
    current_ = static_cast<std::uint32_t>(document_.nodes.size() - 1);
    has_text_ = false;
    spend(Resource::xml_items, defaults_ / 16);  // Expat goes through them for each element.
    for (int i = 0; attributes[i]; i += 2) {
      std::string_view const value = attributes[i + 1];
      if (i >= XML_GetSpecifiedAttributeCount(parser)) spend(Resource::bytes, value.size());
      add_attribute(attributes[i], value);
    }
  }

  void close_element(char const*) {
    document_.nodes[current_].end = static_cast<std::uint32_t>(document_.nodes.size());
    current_ = document_.nodes[current_].parent;
    --depth_;
  }

  void add_text(char const* start, int length) {
    if (current_ + 1 != document_.nodes.size()) return;
    std::string_view const text(start, length);
    if (has_text_) {
      document_.values += text;
    } else if (std::ranges::any_of(text, [](unsigned char letter) { return letter > ' '; })) {
      add_attribute(Document::text_name, text);
      has_text_ = true;
    }
  }

  Document& document_;
  Folder const& folder_;
  ParserHandle root_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::vector<OpenFile> open_files_;
  std::exception_ptr error_;
  std::unordered_map<std::string_view, std::uint16_t> names_;
  std::string external_dtd_;
  std::string unread_dtd_;  ///< The end of a message.
  std::size_t bytes_read_ = 0;
  std::size_t entities_ = 0;
  std::unordered_map<std::string, std::size_t> defaults_by_tag_;
  std::size_t defaults_ = 0;  ///< The most of any tag.
  std::size_t declared_bytes_ = 0;
  std::size_t depth_ = 0;
  std::uint32_t current_ = 0;
  bool has_text_ = false;
};

}  // namespace

Document::Document(std::filesystem::path const& path, Folder const& folder, Budget& shared_budget)
    : budget(shared_budget) {
  DocumentBuilder(*this, folder).build(path);
}

}  // namespace shower::gdml

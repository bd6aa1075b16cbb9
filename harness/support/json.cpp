#include "support/json.hpp"

#include <nlohmann/json.hpp>

namespace bench {

JsonNode load_json(Path const& file, std::size_t max_bytes) {
  JsonNode const root = JsonNode::parse(read_unzipped(stored_form(file), max_bytes), file.string());
  JsonNode const format = root["format"];
  if (format.value() != file_format) {
    format.expected(fmt::format("{}, the format that this version reads", file_format));
  }
  return root;
}

std::string json_text(Json const& value) {
  return value.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string document_text(Json object) {
  object["format"] = file_format;
  return json_text(object);
}

}  // namespace bench

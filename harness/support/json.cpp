#include "support/json.hpp"

#include <nlohmann/json.hpp>

namespace bench {

JsonNode load_json(Path const& file, std::size_t max_bytes, int newest) {
  JsonNode const root = JsonNode::parse(read_unzipped(stored_form(file), max_bytes), file.string());
  JsonNode const format = root["format"];
  for (int known = 1; known <= newest; ++known) {
    if (format.value() == known) return root;
  }
  format.expected(newest == 1
                      ? "1, the format that this version reads"
                      : fmt::format("1 to {}, the formats that this version reads", newest));
}

std::string json_text(Json const& value) {
  return value.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string document_text(Json object) {
  object["format"] = file_format;
  return json_text(object);
}

}  // namespace bench

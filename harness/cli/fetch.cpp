#include "tasks/fetch.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/table.hpp"

namespace bench {

static void to_json(Json& json, FetchedFile const& file) {
  json = {{"file", file.name},         {"url", file.outside.url}, {"sha256", file.outside.sha256},
          {"problems", file.problems}, {"status", file.status},   {"message", file.message}};
}

int fetch_command(FetchOptions const& options) {
  std::vector<FetchedFile> const files = fetch_outside_files(options);
  if (options.json) {
    fmt::print("{}", document_text({{"files", files}}));
  } else if (files.empty()) {
    fmt::print("No problem has an outside file.\n");
  } else {
    Table table({{"file"}, {"status"}, {"problems"}});
    std::string messages;
    for (FetchedFile const& file : files) {
      table.add_row({file.name, file.status, joined(file.problems, " ")});
      if (file.message) messages += paragraph(file.name + ": " + *file.message);
    }
    fmt::print("{}{}{}", table.text(), messages.empty() ? "" : "\n", messages);
  }
  return contains(files, "failed", &FetchedFile::status) ? exit_failure : exit_success;
}

}  // namespace bench

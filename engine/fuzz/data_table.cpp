#include "measured/data_table.hpp"

#include "fuzz/fuzz.hpp"

void shower::fuzz::parse(std::string_view input) {
  bench::measured::DataTable const table(write("table.csv", input));
  std::vector<double> const depths = table.numbers("depth", 0);
  require(!depths.empty() && depths.size() == table.texts("author").size(), "the columns differ");
  for (double const depth : depths) require(depth >= 0 && depth <= 1e12, "out of range");
}

#pragma once

#include <string>
#include <vector>

#include "verdicts/verdict.hpp"

namespace bench {

/// Such as `1.152 (1.131 to 1.174)`.
std::string describe(Ratio const& ratio);

/// Such as `2026-12-25T230830Z (commit 0123456789ab)`.
std::string describe(RunName const& name);

void to_json(Json& json, RunName const& name);

/// Sets `ratio` and `interval`.
void write_ratio(Json& json, std::optional<Ratio> const& ratio);

/// For a terminal. `brief` leaves out all that is not bad.
std::string verdicts_as_text(std::vector<Judgement> const& judgements, bool brief);

Json verdicts_as_json(std::vector<Judgement> const& judgements);
std::string verdicts_as_markdown(std::vector<Judgement> const& judgements);
std::string verdicts_as_junit(std::vector<Judgement> const& judgements);

}  // namespace bench

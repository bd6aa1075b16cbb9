#pragma once

#include "verdicts/verdict.hpp"

namespace bench {

/// In a commit's message: `Showerbench-Accept: ASPECT[,ASPECT...] [GLOB...]`.
inline constexpr char accept_trailer[] = "Showerbench-Accept";

/// Marks as `accepted` what the values of such trailers cover. One that covers nothing gets a
/// warning.
void apply_trailers(Words const& trailers, Judgement& judgement);

/// The gate's verdicts as Markdown. `range` names the two ends.
std::string gate_comment(Judgement const& judgement, std::string const& range);

}  // namespace bench

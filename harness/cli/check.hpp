#pragma once

#include <vector>

#include "cli/commands.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Prints the verdicts and writes their files. Returns the exit code that they call for.
int publish(std::vector<Judgement> const& judgements, VerdictOutput const& output);

/// Runs the user's command, if there is one and a judgement is bad. It reads the verdicts as
/// Markdown on its standard input.
void raise_alarm(Words const& command, std::vector<Judgement> const& judgements,
                 Environment environment = {});

/// Of `--on-bad`; none for an empty line.
Words alarm_command(std::string const& line);

}  // namespace bench

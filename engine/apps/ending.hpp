#pragma once

#include "io/outputs/run_files.hpp"

/// How both programs end a run: when they are asked to, and with its files and its result.
namespace shower {

/// From here on SIGTERM, SIGINT and SIGHUP ask the run to stop, and a write that cannot be made
/// fails in place of ending the process. Call it before the run has a file of its own.
void catch_signals();

bool is_asked_to_stop();

/// Puts the files in their places, and prints the warnings and the result. Returns the exit code.
int end_run(Input const& input, model::Detector const& detector, RunReport const& report,
            double reading_seconds, RunFiles& files);

}  // namespace shower

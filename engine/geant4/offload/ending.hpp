#pragma once

namespace shower::g4 {

/// Ends the program for the exception that is being handled, since Geant4 cannot be unwound: one
/// line on standard error, and exit code 2 for an `InputError` or else 1. Of several threads that
/// call it, one speaks.
[[noreturn]] void refuse_and_exit();

}  // namespace shower::g4

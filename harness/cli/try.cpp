#include "cli/commands.hpp"
#include "support/error.hpp"
#include "tasks/try_out.hpp"

namespace bench {

int try_command(TryOptions const& options) {
  catch_interrupts();
  Answer const answer = try_out(options);
  fmt::print("{}", options.json ? json_text(answer_as_json(answer)) : answer_as_text(answer));
  return answer.ruling() >= Ruling::failed ? exit_failure : exit_success;
}

}  // namespace bench

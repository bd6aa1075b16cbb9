#include "io/gdml/values/evaluator.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/math.hpp"
#include "io/gdml/limits.hpp"
#include "io/gdml/values/functions.hpp"
#include "io/gdml/values/units.hpp"

namespace shower::gdml {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_name_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

NameMap<double> const& built_in_numbers() {
  static NameMap<double> const numbers = [] {
    NameMap<double> table{
        {"pi", std::numbers::pi}, {"e", std::numbers::e}, {"gamma", std::numbers::egamma}};
    for (Unit const& unit : known_units()) {
      if (unit.dimension != Dimension::symbol) table.emplace(unit.name, unit.value);
    }
    return table;
  }();
  return numbers;
}

/// How tightly operators bind, as in CLHEP's evaluator. All group from the left.
enum Precedence { disjunction, conjunction, equality, order, sum, product, exponent };

struct Operator {
  std::string_view symbol;
  int precedence;
  double (*apply)(double, double);
};

/// A symbol precedes those that it begins with.
constexpr Operator operators[] = {
    {"+", sum, [](double a, double b) { return a + b; }},
    {"-", sum, [](double a, double b) { return a - b; }},
    {"**", exponent, power},
    {"*", product, [](double a, double b) { return a * b; }},
    {"/", product, [](double a, double b) { return a / b; }},
    {"^", exponent, power},
    {"<=", order, [](double a, double b) -> double { return a <= b; }},
    {"<", order, [](double a, double b) -> double { return a < b; }},
    {">=", order, [](double a, double b) -> double { return a >= b; }},
    {">", order, [](double a, double b) -> double { return a > b; }},
    {"==", equality, [](double a, double b) -> double { return a == b; }},
    {"!=", equality, [](double a, double b) -> double { return a != b; }},
    {"&&", conjunction, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"||", disjunction, [](double a, double b) -> double { return a != 0 || b != 0; }}};

/// Evaluates as it reads, by precedence climbing.
class ExpressionReader {
 public:
  ExpressionReader(Element source, std::string_view text, NameMap<double> const& numbers)
      : source_(source), text_(text), rest_(text), numbers_(numbers) {}

  double whole_text() {
    double const value = expression(disjunction);
    if (take(',')) source_.fail("\"{}\" is not one number; the decimal mark is a point", quoted());
    if (!rest_.empty()) fail_before("an operator");
    return value;
  }

  std::string indexed_name() {
    std::string name;
    while (true) {
      std::size_t const length = std::min(rest_.find('['), rest_.size());
      name += rest_.substr(0, length);
      rest_.remove_prefix(length);
      if (!take('[')) return name;
      append_indices(name);
    }
  }

 private:
  [[nodiscard]] std::string quoted() const {
    std::string line(text_.substr(0, 80));
    std::ranges::replace(line, '\n', ' ');
    return line;
  }

  [[noreturn]] void fail_before(std::string_view expected) const {
    source_.fail("cannot evaluate \"{}\": {} is missing at character {}", quoted(), expected,
                 text_.size() - rest_.size() + 1);
  }

  [[nodiscard]] double finite(double value) const {
    if (!std::isfinite(value)) source_.fail("\"{}\" is not a finite number", quoted());
    return value;
  }

  /// The next letter after any spaces, or 0 at the end.
  char peek() {
    while (!rest_.empty() && static_cast<unsigned char>(rest_[0]) <= ' ') rest_.remove_prefix(1);
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool take(char letter) {
    if (peek() != letter) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char letter) {
    if (!take(letter)) fail_before(fmt::format("'{}'", letter));
  }

  /// Operands joined by operators of at least this precedence.
  double expression(int precedence) {
    if (++depth_ > max_expression_depth) {
      source_.fail("an expression is nested deeper than the limit of {}", max_expression_depth);
    }
    double value = finite(operand());
    while (char const next = peek()) {
      auto const* const found = std::ranges::find_if(operators, [&](Operator const& candidate) {
        return candidate.symbol[0] == next && rest_.starts_with(candidate.symbol);
      });
      if (found == std::end(operators) || found->precedence < precedence) break;
      rest_.remove_prefix(found->symbol.size());
      value = finite(found->apply(value, expression(found->precedence + 1)));
    }
    --depth_;
    return value;
  }

  double operand() {
    if (take('-')) return -expression(exponent);
    if (take('+')) return expression(exponent);
    if (take('(')) {
      double const value = expression(disjunction);
      expect(')');
      return value;
    }
    if (is_digit(peek()) || peek() == '.') return literal();

    std::string_view const name(rest_.begin(), std::ranges::find_if_not(rest_, is_name_letter));
    if (name.empty()) fail_before("a number");
    rest_.remove_prefix(name.size());
    if (take('(')) return call(name);
    if (peek() != '[') return look_up(name);
    std::string entry(name);
    while (take('[')) append_indices(entry);
    return look_up(entry, ": an index is out of range, or the matrix is not defined");
  }

  double literal() {
    double value = std::numeric_limits<double>::infinity();  // Kept if it is out of range.
    bool const is_hex = rest_.starts_with("0x") || rest_.starts_with("0X");
    if (is_hex) rest_.remove_prefix(2);
    auto const [stop, status] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), value,
                        is_hex ? std::chars_format::hex : std::chars_format::general);
    if (status == std::errc::invalid_argument) fail_before("a number");
    rest_.remove_prefix(stop - rest_.data());
    return value;
  }

  double call(std::string_view name) {
    Function const* const function = find_function(name);
    if (!function) source_.fail("cannot evaluate \"{}\": no function is '{:.80}'", quoted(), name);
    double const first = expression(disjunction);
    double second = 0;
    if (function->arity == 2) {
      expect(',');
      second = expression(disjunction);
    }
    expect(')');
    return function->call(first, second);
  }

  void append_indices(std::string& name) {
    do {
      name += '_';
      name += std::to_string(whole_number(source_, "an index", expression(disjunction)) - 1);
    } while (take(','));
    expect(']');
  }

  [[nodiscard]] double look_up(std::string_view name, std::string_view hint = "") const {
    for (NameMap<double> const* const table : {&numbers_, &built_in_numbers()}) {
      if (auto const found = table->find(name); found != table->end()) return found->second;
    }
    source_.fail("cannot evaluate \"{}\": '{:.80}' has no value{}", quoted(), name, hint);
  }

  Element source_;
  std::string_view text_;
  std::string_view rest_;
  NameMap<double> const& numbers_;
  std::size_t depth_ = 0;
};

}  // namespace

double evaluate(Element source, std::string_view expression, NameMap<double> const& numbers) {
  if (trim(expression).empty()) return 0;
  return ExpressionReader(source, expression, numbers).whole_text();
}

std::string expand_indices(Element source, std::string_view name, NameMap<double> const& numbers) {
  return ExpressionReader(source, name, numbers).indexed_name();
}

int whole_number(Element source, std::string_view what, double value) {
  double const nearest = std::round(value);
  if (math::abs(nearest) > std::numeric_limits<int>::max()) {
    source.fail("{} is {:g}, beyond the limit of {}", what, value, std::numeric_limits<int>::max());
  }
  if (math::abs(value - nearest) > 1e-6) source.fail("{} is {}, not a whole number", what, value);
  return static_cast<int>(nearest);
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_name_letter);
}

}  // namespace shower::gdml

package dev.footfall.internal.demangle;

import java.util.ArrayList;
import java.util.List;

/**
 * The words of a name that its symbol must have too. Looking for them rules out most symbols at a
 * fraction of the cost of demangling them.
 */
public final class Words {
  /** Shorter ones may be the digits or the suffix of a number, and would rule out little. */
  private static final int SHORTEST = 3;

  /** Every run of letters that a demangler writes without reading it from the symbol. */
  private static final String INVENTED =
      """
      Accum Float Fract BitInt Sat VTT abi alignof allocator anonymous auto await basic bfloat block
      bool cast char closure complex const construction covariant decimal decltype delete double dyn
      dynamic enable enum extern false float for friend function guard half imaginary inff
      infL initialization initializer int invocation iostream isize istream lambda literal local long
      module mut name namespace nanf nanL
      new noexcept non nullptr object offset operator ostream
      parameter pixel reference reinterpret requires restrict return routine shim short signed
      sizeof static std str string struct template temporary this thread throw thunk traits true
      typeid typeinfo typename ull union unnamed unsafe unsigned usize variable vector virtual void
      volatile vtable wchar wrapper
      """;

  private final List<String> words = new ArrayList<>();

  /** For a name, any part of one, or a glob. */
  public Words(String name) {
    // Rust mangles the letters of an identifier that is not ASCII into another order.
    int end = Demangler.isAscii(name) ? name.length() : 0;
    for (int start = 0, at = 0; at <= end; at++) {
      if (at == end || !Character.isLetter(name.charAt(at))) {
        String word = name.substring(start, at);
        if (word.length() >= SHORTEST && !INVENTED.contains(word) && !mayBeDigits(word)) {
          words.add(word);
        }
        start = at + 1;
      }
    }
  }

  /** A floating-point constant is spelt with other hexadecimal digits than it is mangled with. */
  private static boolean mayBeDigits(String word) {
    int digits = 0;
    while (digits < word.length() && "abcdefpx".indexOf(word.charAt(digits)) >= 0) {
      digits++;
    }
    return digits == word.length();
  }

  /** If not, neither the symbol nor anything that it is demangled to holds the name. */
  public boolean areIn(String symbol) {
    for (int i = 0; i < words.size(); i++) {
      if (!symbol.contains(words.get(i))) {
        return false;
      }
    }
    return true;
  }
}

package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.text;

import dev.footfall.internal.demangle.Node.Abbreviation;
import dev.footfall.internal.demangle.Node.Named;
import java.util.ArrayList;
import java.util.List;

/** The earlier parts of a C++ name that {@code S_}, {@code S0_} and so on stand for. */
final class Substitutions {
  private static final int RADIX = 36;
  private static final String STREAM = "<char, std::char_traits<char>>";
  private static final String STRING = "<char, std::char_traits<char>, std::allocator<char>>";

  private final MangledText in;
  private final List<Node> candidates = new ArrayList<>();

  Substitutions(MangledText in) {
    this.in = in;
  }

  Node remember(Node candidate) {
    candidates.add(candidate);
    return candidate;
  }

  Node read() {
    in.expect('S');
    if (MangledText.isLower(in.peek())) {
      return standard(in.next());
    }
    int index = sequenceNumber();
    Undecodable.unless(index < candidates.size());
    return candidates.get(index);
  }

  /** {@code _} is 0, {@code 0_} is 1, and so on in base 36. */
  int sequenceNumber() {
    if (in.accept('_')) {
      return 0;
    }
    long value = 0;
    do {
      char digit = in.next();
      Undecodable.unless(MangledText.isDigit(digit) || MangledText.isUpper(digit));
      value = value * RADIX + Character.digit(digit, RADIX);
      Undecodable.unless(value < Integer.MAX_VALUE);
    } while (!in.accept('_'));
    return (int) value + 1;
  }

  private static Node standard(char code) {
    return switch (code) {
      case 'a' -> inStd("allocator", "");
      case 'b' -> inStd("basic_string", "");
      case 's' -> alias("string", STRING);
      case 'i' -> alias("istream", STREAM);
      case 'o' -> alias("ostream", STREAM);
      case 'd' -> alias("iostream", STREAM);
      default -> throw new Undecodable();
    };
  }

  private static Node alias(String name, String arguments) {
    return new Abbreviation(inStd(name, ""), inStd("basic_".concat(name), arguments));
  }

  private static Named inStd(String name, String arguments) {
    return new Named(text("std::".concat(name).concat(arguments)), text(name));
  }
}

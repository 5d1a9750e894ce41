package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;

/** The names in C++ expressions that depend on template parameters, such as {@code T::value}. */
final class UnresolvedNameGrammar {
  private final ItaniumParser parser;
  private final MangledText in;

  UnresolvedNameGrammar(ItaniumParser parser, MangledText in) {
    this.parser = parser;
    this.in = in;
  }

  boolean isNext() {
    return MangledText.isDigit(in.peek())
        || in.sees('s', "r")
        || in.sees('o', "n")
        || in.sees('d', "n");
  }

  /** A name, after {@code scope}, which is {@code ::} or nothing. */
  Node name(Node scope) {
    if (!in.accept("sr")) {
      return phrase("%%", scope, last());
    }
    Node qualifier;
    if (in.accept('N')) {
      qualifier = levels(withAnyArguments(type()));
    } else if (MangledText.isDigit(in.peek())) {
      qualifier = levels(phrase("%%", scope, simple()));
    } else {
      qualifier = withAnyArguments(type());
    }
    return phrase("%::%", qualifier, last());
  }

  private Node levels(Node first) {
    Node qualifier = first;
    while (!in.accept('E')) {
      qualifier = phrase("%::%", qualifier, simple());
    }
    return qualifier;
  }

  private Node type() {
    return switch (in.peek()) {
      case 'T' -> parser.substitutions.remember(parser.templates.parameter());
      case 'D' -> parser.substitutions.remember(parser.types.decltype());
      default -> parser.names.substitution();
    };
  }

  private Node last() {
    if (MangledText.isDigit(in.peek())) {
      return simple();
    }
    if (in.accept("dn")) {
      return phrase("~%", MangledText.isDigit(in.peek()) ? simple() : type());
    }
    in.accept("on");
    return withAnyArguments(parser.names.operator(null));
  }

  private Node simple() {
    return withAnyArguments(parser.names.sourceName());
  }

  private Node withAnyArguments(Node name) {
    return in.peek() == 'I' ? parser.names.withArguments(name, null) : name;
  }
}

package dev.footfall.internal.demangle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a C++ name. Most of the grammar is a {@link Phrase}; a construct has a kind of its own
 * only where parsing looks inside it or its spelling depends on its surroundings.
 */
sealed interface Node {
  Node NOTHING = new Text("");

  static Node text(String text) {
    return new Text(text);
  }

  static Node phrase(String pattern, Node... parts) {
    return Precedence.PRIMARY.phrase(pattern, parts);
  }

  static Node joined(List<Node> parts) {
    return new Phrase(Precedence.PRIMARY, "%".repeat(parts.size()), parts);
  }

  record Text(String text) implements Node {}

  /** A pattern in which each {@code %} stands for the next part. */
  record Phrase(Precedence precedence, String pattern, List<Node> parts) implements Node {}

  /** A list with commas between those elements that print as anything. */
  record Items(List<Node> elements) implements Node {}

  /** A list in angle brackets. */
  record Arguments(List<Node> elements) implements Node {}

  /** An expression whose {@code >} would end an enclosing list of template arguments. */
  record Angled(Node expression) implements Node {}

  /** What stands in brackets that shield an {@link Angled} expression as parentheses do. */
  record Bracketed(Node content) implements Node {}

  /** A name with its scope, tags or arguments, which remembers what its constructor is called. */
  record Named(Node spelling, Node base) implements Node {}

  /** A standard class with a two-letter code. Its constructors show it {@code expanded}. */
  record Abbreviation(Named brief, Named expanded) implements Node {}

  record ModuleName(Node spelling) implements Node {}

  /** A use of a template parameter pack: it prints the element that is being expanded. */
  record Pack(List<Node> elements) implements Node {}

  /** Prints {@code pattern} once for each element of the pack inside it. */
  record Expansion(Node pattern) implements Node {}

  /** A {@code declarator} placed inside its type, as in {@code int (*NAME)[3]}. */
  record Declaration(Node type, Node declarator) implements Node {}

  record Qualified(Node type, String qualifiers) implements Node {}

  record Pointer(Node target) implements Node {}

  record Reference(Node target, boolean rvalue) implements Node {}

  record MemberPointer(Node owner, Node target) implements Node {}

  record ArrayType(Node element, Node length) implements Node {}

  record FunctionType(Node result, Node parameters, Node qualifiers) implements Node {}

  /** A template parameter that a conversion operator uses before its arguments have been read. */
  final class Forward implements Node {
    private final int index;
    private @Nullable Node target;

    Forward(int index) {
      this.index = index;
    }

    void bind(List<Node> arguments) {
      Undecodable.unless(index < arguments.size());
      target = arguments.get(index);
    }

    Node target() {
      if (target == null) {
        throw new Undecodable();
      }
      return target;
    }
  }
}

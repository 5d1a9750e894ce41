package dev.footfall.internal.demangle;

import dev.footfall.internal.demangle.Node.Abbreviation;
import dev.footfall.internal.demangle.Node.Angled;
import dev.footfall.internal.demangle.Node.Arguments;
import dev.footfall.internal.demangle.Node.ArrayType;
import dev.footfall.internal.demangle.Node.Bracketed;
import dev.footfall.internal.demangle.Node.Declaration;
import dev.footfall.internal.demangle.Node.Expansion;
import dev.footfall.internal.demangle.Node.Forward;
import dev.footfall.internal.demangle.Node.FunctionType;
import dev.footfall.internal.demangle.Node.Items;
import dev.footfall.internal.demangle.Node.MemberPointer;
import dev.footfall.internal.demangle.Node.ModuleName;
import dev.footfall.internal.demangle.Node.Named;
import dev.footfall.internal.demangle.Node.Pack;
import dev.footfall.internal.demangle.Node.Phrase;
import dev.footfall.internal.demangle.Node.Pointer;
import dev.footfall.internal.demangle.Node.Qualified;
import dev.footfall.internal.demangle.Node.Reference;
import dev.footfall.internal.demangle.Node.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spells a parsed C++ name.
 *
 * <p>A type surrounds what it declares, so it prints in two halves: {@code int (*} is the head of a
 * pointer to an array, and {@code ) [3]} its tail. Kinds are told apart with {@code instanceof},
 * because linking a pattern switch costs more at start-up than thousands of names do.
 */
@SuppressWarnings("IfChainToSwitch") // For the sake of start-up, as said above.
final class NodePrinter {
  private static final int NO_PACK = -1;

  private final StringBuilder out = new StringBuilder(128);
  private final Budget budget = new Budget();

  private boolean inArguments;

  /** Brackets opened within template arguments. Only inside those does a {@code >} stand bare. */
  private int openBrackets;

  private int packSize = NO_PACK;
  private int packIndex;

  private NodePrinter() {}

  static String spell(Node node) {
    NodePrinter printer = new NodePrinter();
    printer.print(node);
    return printer.out.toString();
  }

  private void print(Node node) {
    budget.enter();
    if (node instanceof Text text) {
      out.append(text.text());
    } else if (node instanceof Named named) {
      print(named.spelling());
    } else if (node instanceof Phrase phrase) {
      phrase(phrase);
    } else if (node instanceof Arguments arguments) {
      arguments(arguments.elements());
    } else if (node instanceof Items items) {
      items(items.elements());
    } else if (node instanceof Abbreviation abbreviation) {
      print(abbreviation.brief());
    } else if (node instanceof Expansion expansion) {
      expand(expansion.pattern());
    } else if (node instanceof Declaration declaration) {
      declare(declaration);
    } else if (node instanceof Angled angled) {
      print(openBrackets == 0 ? Node.phrase("(%)", angled.expression()) : angled.expression());
    } else if (node instanceof Bracketed bracketed) {
      bracketed(bracketed.content());
    } else if (node instanceof ModuleName module) {
      print(module.spelling());
    } else {
      head(node);
      tail(node);
    }
    Budget.checkOutput(out);
    budget.leave();
  }

  private void phrase(Phrase phrase) {
    String pattern = phrase.pattern();
    int part = 0;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      if (c == '%') {
        print(phrase.parts().get(part++));
        continue;
      }
      out.append(c);
      if (inArguments && (c == '(' || c == ')')) {
        openBrackets += c == '(' ? 1 : -1;
      }
    }
  }

  private void arguments(List<Node> elements) {
    boolean wasInArguments = inArguments;
    inArguments = true;
    out.append('<');
    items(elements);
    out.append('>');
    inArguments = wasInArguments;
  }

  private void bracketed(Node content) {
    int counted = inArguments ? 1 : 0;
    openBrackets += counted;
    print(content);
    openBrackets -= counted;
  }

  private void items(List<Node> elements) {
    int start = out.length();
    for (Node element : elements) {
      int beforeComma = out.length();
      if (beforeComma > start) {
        out.append(", ");
      }
      int afterComma = out.length();
      print(Precedence.COMMA.excluding(element));
      if (out.length() == afterComma) {
        out.setLength(beforeComma);
      }
    }
  }

  /** The size of the pack is learnt by printing the pattern for its first element. */
  private void expand(Node pattern) {
    int outerSize = packSize;
    int outerIndex = packIndex;
    int start = out.length();
    packSize = NO_PACK;
    packIndex = 0;
    print(pattern);
    if (packSize == NO_PACK) {
      out.append("...");
    } else if (packSize == 0) {
      budget.spend(out.length() - start);
      out.setLength(start);
    }
    for (packIndex = 1; packIndex < packSize; packIndex++) {
      out.append(", ");
      print(pattern);
    }
    packSize = outerSize;
    packIndex = outerIndex;
  }

  private void declare(Declaration declaration) {
    head(declaration.type());
    if (!hasTail(declaration.type())) {
      out.append(' ');
    }
    print(declaration.declarator());
    tail(declaration.type());
  }

  private void head(Node node) {
    budget.enter();
    Node type = resolve(node);
    if (type instanceof Qualified qualified) {
      head(qualified.type());
      out.append(qualified.qualifiers());
    } else if (type instanceof Pointer pointer) {
      indirection(pointer.target(), "*");
    } else if (type instanceof Reference reference) {
      indirection(reference.target(), reference.rvalue() ? "&&" : "&");
    } else if (type instanceof MemberPointer member) {
      head(member.target());
      out.append(needsParentheses(member.target()) ? '(' : ' ');
      print(member.owner());
      out.append("::*");
    } else if (type instanceof ArrayType array) {
      head(array.element());
    } else if (type instanceof FunctionType function) {
      head(function.result());
      out.append(' ');
    } else {
      print(type);
    }
    budget.leave();
  }

  private void indirection(Node target, String sigil) {
    head(target);
    if (needsParentheses(target)) {
      out.append(unqualified(target) instanceof ArrayType ? " (" : "(");
    }
    out.append(sigil);
  }

  private void tail(Node node) {
    budget.enter();
    Node type = unqualified(node);
    Node target = targetOf(type);
    if (target != null) {
      if (needsParentheses(target)) {
        out.append(')');
      }
      tail(target);
    } else if (type instanceof ArrayType array) {
      out.append(!out.isEmpty() && out.charAt(out.length() - 1) == ']' ? "[" : " [");
      print(array.length());
      out.append(']');
      tail(array.element());
    } else if (type instanceof FunctionType function) {
      print(function.parameters());
      tail(function.result());
      print(function.qualifiers());
    }
    budget.leave();
  }

  private boolean hasTail(Node type) {
    Node innermost = type;
    for (Node next = type; next != null; next = targetOf(unqualified(next))) {
      budget.spend(1);
      innermost = next;
    }
    return needsParentheses(innermost);
  }

  private boolean needsParentheses(Node target) {
    Node type = unqualified(target);
    return type instanceof ArrayType || type instanceof FunctionType;
  }

  private static @Nullable Node targetOf(Node type) {
    if (type instanceof Pointer pointer) {
      return pointer.target();
    }
    if (type instanceof Reference reference) {
      return reference.target();
    }
    return type instanceof MemberPointer member ? member.target() : null;
  }

  private Node unqualified(Node node) {
    Node type = resolve(node);
    while (type instanceof Qualified qualified) {
      budget.spend(1);
      type = resolve(qualified.type());
    }
    return type;
  }

  /** What a node stands for here, with references to references collapsed. */
  private Node resolve(Node node) {
    Node type = substitute(node);
    while (type instanceof Reference outer
        && substitute(outer.target()) instanceof Reference inner) {
      budget.spend(1);
      type = new Reference(inner.target(), outer.rvalue() && inner.rvalue());
    }
    return type;
  }

  private Node substitute(Node node) {
    Node current = node;
    while (true) {
      if (current instanceof Forward forward) {
        current = forward.target();
      } else if (current instanceof Pack pack) {
        current = currentElement(pack.elements());
      } else {
        return current;
      }
      budget.spend(1);
    }
  }

  private Node currentElement(List<Node> pack) {
    if (packSize == NO_PACK) {
      packSize = pack.size();
    }
    return packIndex < pack.size() ? pack.get(packIndex) : Node.NOTHING;
  }
}

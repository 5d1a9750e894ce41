package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;
import static dev.footfall.internal.demangle.Node.text;

import dev.footfall.internal.demangle.Node.Declaration;
import dev.footfall.internal.demangle.Node.Forward;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** C++ template arguments and parameters, and what each parameter stands for at this point. */
final class TemplateGrammar {
  private static final int NO_CLOSURE = -1;
  private static final String DECLARATION_CODES = "yknpt";

  /** A declared parameter has no name in the symbol, so it is given one: $T, $T0, $T1. */
  private enum Invented {
    T,
    N,
    TT
  }

  private final ItaniumParser parser;
  private final MangledText in;
  private final List<Forward> forwards = new ArrayList<>();
  private final Map<Invented, Integer> inventedSoFar = new EnumMap<>(Invented.class);

  /** The meaning of each parameter, by nesting level and position. */
  private List<List<Node>> levels = new ArrayList<>();

  /** The level whose undeclared parameters are the {@code auto}s of the lambda being read. */
  private int closureLevel = NO_CLOSURE;

  private boolean inConstraint;
  private boolean inConversion;
  private boolean argumentsComeLater;

  TemplateGrammar(ItaniumParser parser, MangledText in) {
    this.parser = parser;
    this.in = in;
  }

  /** Hides the parameters in scope from a nested entity, and returns them. */
  List<List<Node>> enterEntity() {
    List<List<Node>> outer = levels;
    levels = new ArrayList<>();
    return outer;
  }

  void leaveEntity(List<List<Node>> outer) {
    levels = outer;
  }

  void forgetParameters() {
    levels = new ArrayList<>();
  }

  int pendingForwards() {
    return forwards.size();
  }

  /** Binds all but the first {@code earlier} forward references to the arguments just read. */
  void bindForwards(int earlier) {
    while (forwards.size() > earlier) {
      forwards.removeLast().bind(levels.isEmpty() ? List.of() : levels.getFirst());
    }
  }

  /** In {@code cv T_ I...E} the arguments belong to the operator, and define its {@code T_}. */
  Node conversionType(boolean declared) {
    boolean wasInConversion = inConversion;
    boolean cameLater = argumentsComeLater;
    inConversion = true;
    argumentsComeLater |= declared;
    Node type = parser.types.type();
    inConversion = wasInConversion;
    argumentsComeLater = cameLater;
    return type;
  }

  boolean argumentsFollow() {
    return in.peek() == 'I' && !inConversion;
  }

  Node parameter() {
    int start = in.position();
    in.expect('T');
    int level = 0;
    if (in.accept('L')) {
      level = in.count() + 1;
      in.expect('_');
    }
    int index = in.peek() == '_' ? 0 : in.count() + 1;
    // A constraint may use the parameters of enclosing templates, which the symbol does not list.
    Node parameter = inConstraint ? text(in.since(start)) : meaning(level, index);
    in.expect('_');
    return parameter;
  }

  private Node meaning(int level, int index) {
    if (argumentsComeLater && level == 0) {
      forwards.add(new Forward(index));
      return forwards.getLast();
    }
    if (level < levels.size() && index < levels.get(level).size()) {
      return levels.get(level).get(index);
    }
    Undecodable.unless(level == closureLevel && level <= levels.size());
    if (level == levels.size()) {
      levels.add(List.of());
    }
    return text("auto");
  }

  /** An argument list. That of a {@code declared} entity defines the parameters from here on. */
  Node arguments(boolean declared) {
    in.expect('I');
    boolean wasInConversion = inConversion;
    inConversion &= !parser.beyondLlvm;
    List<Node> meanings = new ArrayList<>();
    if (declared) {
      forgetParameters();
      levels.add(meanings);
    }
    List<Node> arguments = new ArrayList<>();
    while (in.peek() != 'E' && in.peek() != 'Q') {
      // As in llvm-cxxfilt, a pack that follows its parameter's declaration is not expanded.
      boolean expandable = in.peek() == 'J';
      Node argument = argument();
      arguments.add(argument);
      meanings.add(
          expandable && argument instanceof Node.Items pack
              ? new Node.Pack(pack.elements())
              : argument);
    }
    requiresClause("%");
    in.expect('E');
    inConversion = wasInConversion;
    return new Node.Arguments(arguments);
  }

  List<Node> argumentsUntilEnd() {
    List<Node> arguments = new ArrayList<>();
    while (!in.accept('E')) {
      arguments.add(argument());
    }
    return arguments;
  }

  Node argument() {
    parser.budget.enter();
    while (in.sees('T', DECLARATION_CODES)) {
      declaration(new ArrayList<>());
    }
    Node argument;
    if (in.accept('X')) {
      argument = parser.expressions.expressionBefore('E');
    } else if (in.accept('J')) {
      argument = new Node.Items(argumentsUntilEnd());
    } else {
      argument = in.peek() == 'L' ? parser.literals.literal() : parser.types.type();
    }
    parser.budget.leave();
    return argument;
  }

  /** A requires-clause set in {@code pattern}, or nothing if none is next. */
  Node requiresClause(String pattern) {
    if (!in.accept('Q')) {
      return Node.NOTHING;
    }
    boolean wasInConstraint = inConstraint;
    inConstraint = true;
    Node constraint = parser.expressions.expression();
    inConstraint = wasInConstraint;
    return phrase(pattern, constraint);
  }

  /** A lambda's template parameters, parameters and constraints, up to and with their {@code E}. */
  Node closureSignature() {
    int outerClosure = closureLevel;
    closureLevel = levels.size();
    List<Node> declarations = openLevel();
    if (declarations.isEmpty()) {
      closeLevel(closureLevel);
    }
    Node leading = requiresClause(" requires % ");
    List<Node> parameters = new ArrayList<>();
    if (!in.accept('v')) {
      do {
        parameters.add(parser.types.type());
      } while (in.peek() != 'E' && in.peek() != 'Q');
    }
    Node trailing = requiresClause(" requires %");
    in.expect('E');
    closeLevel(closureLevel);
    closureLevel = outerClosure;
    Node template = declarations.isEmpty() ? Node.NOTHING : new Node.Arguments(declarations);
    return phrase("%%(%)%", template, leading, new Node.Items(parameters), trailing);
  }

  /** Reads any parameter declarations as a new level. */
  private List<Node> openLevel() {
    List<Node> names = new ArrayList<>();
    levels.add(names);
    List<Node> declarations = new ArrayList<>();
    while (in.sees('T', DECLARATION_CODES)) {
      declarations.add(declaration(names));
    }
    return declarations;
  }

  private void closeLevel(int level) {
    while (levels.size() > level) {
      levels.removeLast();
    }
  }

  private Declaration declaration(List<Node> names) {
    parser.budget.enter();
    Declaration declaration =
        switch (in.take(2)) {
          case "Ty" -> new Declaration(text("typename"), invent(Invented.T, names));
          case "Tk" -> new Declaration(concept(), invent(Invented.T, names));
          case "Tn" -> {
            Node name = invent(Invented.N, names);
            yield new Declaration(parser.types.type(), name);
          }
          case "Tt" -> templateTemplate(invent(Invented.TT, names));
          case "Tp" -> {
            Declaration element = declaration(names);
            yield new Declaration(element.type(), phrase("...%", element.declarator()));
          }
          default -> throw new Undecodable();
        };
    parser.budget.leave();
    return declaration;
  }

  private Node concept() {
    boolean wasInConstraint = inConstraint;
    inConstraint = true;
    Node concept = parser.names.name(null);
    inConstraint = wasInConstraint;
    return concept;
  }

  private Declaration templateTemplate(Node name) {
    int level = levels.size();
    Node kind = phrase("template% typename", new Node.Arguments(openLevel()));
    Node constraint = requiresClause(" requires %");
    in.expect('E');
    closeLevel(level);
    return new Declaration(kind, phrase("%%", name, constraint));
  }

  private Node invent(Invented kind, List<Node> names) {
    int earlier = inventedSoFar.getOrDefault(kind, 0);
    inventedSoFar.put(kind, earlier + 1);
    String number = earlier == 0 ? "" : Integer.toString(earlier - 1);
    names.add(text("$".concat(kind.name()).concat(number)));
    return names.getLast();
  }
}

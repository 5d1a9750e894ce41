package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;
import static dev.footfall.internal.demangle.Node.text;
import static dev.footfall.internal.demangle.Precedence.ASSIGNMENT;
import static dev.footfall.internal.demangle.Precedence.CAST;
import static dev.footfall.internal.demangle.Precedence.COMMA;
import static dev.footfall.internal.demangle.Precedence.CONDITIONAL;
import static dev.footfall.internal.demangle.Precedence.MEMBER_POINTER;
import static dev.footfall.internal.demangle.Precedence.POSTFIX;
import static dev.footfall.internal.demangle.Precedence.UNARY;

import java.util.ArrayList;
import java.util.List;

/** The C++ expressions in decltype, template arguments and constraints. */
final class ExpressionGrammar {
  private final ItaniumParser parser;
  private final MangledText in;
  private final UnresolvedNameGrammar unresolved;

  ExpressionGrammar(ItaniumParser parser, MangledText in) {
    this.parser = parser;
    this.in = in;
    this.unresolved = new UnresolvedNameGrammar(parser, in);
  }

  Node expression() {
    parser.budget.enter();
    Node scope = in.accept("gs") ? text("::") : Node.NOTHING;
    Node expression;
    if (in.peek() == 'L') {
      expression = parser.literals.literal();
    } else if (in.peek() == 'T') {
      expression = parser.templates.parameter();
    } else if (in.sees('f', "p") || (in.sees('f', "L") && MangledText.isDigit(in.peek(2)))) {
      expression = functionParameter();
    } else if (unresolved.isNext()) {
      expression = unresolved.name(scope);
    } else if (in.accept('u')) {
      expression = vendorExpression();
    } else {
      // Its frames take twice the stack of any other level.
      parser.budget.enter();
      expression = operation(in.take(2), scope);
      parser.budget.leave();
    }
    parser.budget.leave();
    return expression;
  }

  Node expressionBefore(char end) {
    Node expression = expression();
    in.expect(end);
    return expression;
  }

  private Node.Items expressionsBefore(char end) {
    List<Node> expressions = new ArrayList<>();
    while (!in.accept(end)) {
      expressions.add(expression());
    }
    return new Node.Items(expressions);
  }

  private Node operation(String code, Node scope) {
    return switch (code) {
      case "cl" -> POSTFIX.phrase("%(%)", expression(), expressionsBefore('E'));
      case "cp" -> POSTFIX.phrase("(%)(%)", expression(), expressionsBefore('E'));
      case "ix" ->
          POSTFIX.phrase("%[%]", POSTFIX.excluding(expression()), new Node.Bracketed(expression()));
      case "dt" -> infix(POSTFIX, "%.%");
      case "pt" -> infix(POSTFIX, "%->%");
      case "ds" -> infix(MEMBER_POINTER, "%.*%");
      case "pm" -> infix(MEMBER_POINTER, "%->*%");
      case "cm" -> infix(COMMA, "%, %");
      case "pp", "mm" -> step(Operator.of(code));
      case "qu" -> conditional();
      case "cv" -> conversion();
      case "sc" -> cast("static_cast");
      case "dc" -> cast("dynamic_cast");
      case "cc" -> cast("const_cast");
      case "rc" -> cast("reinterpret_cast");
      case "st" -> UNARY.phrase("sizeof (%)", parser.types.type());
      case "sz" -> UNARY.phrase("sizeof (%)", expression());
      case "at" -> UNARY.phrase("alignof (%)", parser.types.type());
      case "az" -> UNARY.phrase("alignof (%)", expression());
      case "ti" -> POSTFIX.phrase("typeid (%)", parser.types.type());
      case "te" -> POSTFIX.phrase("typeid (%)", expression());
      case "nx" -> UNARY.phrase("noexcept (%)", expression());
      case "tw" -> phrase("throw %", expression());
      case "tr" -> text("throw");
      case "nw", "na" -> allocation(scope, Operator.of(code));
      case "dl", "da" ->
          UNARY.phrase("%% %", scope, text(Operator.of(code).symbol()), expression());
      case "sp" -> new Node.Expansion(expression());
      case "sZ" -> packSize();
      case "sP" -> phrase("sizeof... (%)", new Node.Items(parser.templates.argumentsUntilEnd()));
      case "fl", "fr", "fL", "fR" -> fold(code.charAt(1));
      case "il" -> parser.literals.initializerList(Node.NOTHING);
      case "tl" -> parser.literals.initializerList(parser.types.type());
      case "so" -> parser.literals.subobject();
      case "mc" -> parser.literals.memberPointerConversion();
      case "rq" -> requirements(Node.NOTHING);
      case "rQ" -> requirements(requirementParameters());
      default -> ordinary(Operator.of(code));
    };
  }

  private Node ordinary(Operator operator) {
    Precedence precedence = operator.precedence();
    if (precedence == UNARY) {
      return prefix(operator);
    }
    Node symbol = text(operator.symbol());
    if (precedence == ASSIGNMENT) {
      Node target = Precedence.OR.excluding(expression());
      return precedence.phrase("% % %", target, symbol, precedence.admitting(expression()));
    }
    Node left = precedence.admitting(expression());
    Node binary = precedence.phrase("% % %", left, symbol, precedence.excluding(expression()));
    boolean angled = operator.symbol().equals(">") || operator.symbol().equals(">>");
    return angled ? new Node.Angled(binary) : binary;
  }

  private Node prefix(Operator operator) {
    Precedence precedence = operator.precedence();
    return precedence.phrase("%%", text(operator.symbol()), precedence.excluding(expression()));
  }

  private Node step(Operator operator) {
    return in.accept('_')
        ? prefix(operator)
        : POSTFIX.phrase("%%", POSTFIX.admitting(expression()), text(operator.symbol()));
  }

  private Node infix(Precedence precedence, String pattern) {
    Node left = precedence.admitting(expression());
    return precedence.phrase(pattern, left, precedence.excluding(expression()));
  }

  private Node conditional() {
    Node condition = CONDITIONAL.excluding(expression());
    return CONDITIONAL.phrase(
        "% ? % : %", condition, expression(), ASSIGNMENT.admitting(expression()));
  }

  private Node conversion() {
    Node type = parser.templates.conversionType(false);
    Node operands = in.accept('_') ? expressionsBefore('E') : new Node.Items(List.of(expression()));
    return CAST.phrase("(%)(%)", type, operands);
  }

  private Node cast(String keyword) {
    Node type = new Node.Arguments(List.of(parser.types.type()));
    return POSTFIX.phrase("%%(%)", text(keyword), type, expression());
  }

  private Node allocation(Node scope, Operator operator) {
    Node placement = parenthesizedIfAny(expressionsBefore('_'));
    Node type = parser.types.type();
    Undecodable.unless(in.accept("pi") || in.peek() == 'E');
    Node initializer = parenthesizedIfAny(expressionsBefore('E'));
    return UNARY.phrase("%%% %%", scope, text(operator.symbol()), placement, type, initializer);
  }

  private static Node parenthesizedIfAny(Node.Items items) {
    return items.elements().isEmpty() ? Node.NOTHING : phrase("(%)", items);
  }

  private Node packSize() {
    return in.peek() == 'T'
        ? phrase("sizeof...(%)", new Node.Expansion(parser.templates.parameter()))
        : phrase("sizeof... (%)", functionParameter());
  }

  private Node functionParameter() {
    if (in.accept("fpT")) {
      return text("this");
    }
    in.expect('f');
    if (in.accept('L')) {
      in.count();
    }
    in.expect('p');
    parser.types.qualifiers();
    return phrase("fp%", parser.names.ordinal());
  }

  private Node fold(char kind) {
    Node symbol = text(in.accept("ds") ? ".*" : Operator.of(in.take(2)).symbol());
    return switch (kind) {
      case 'l' -> phrase("(... % %)", symbol, foldedPack());
      case 'r' -> phrase("(% % ...)", foldedPack(), symbol);
      case 'L' ->
          phrase("(% % ... % %)", CAST.admitting(expression()), symbol, symbol, foldedPack());
      default ->
          phrase("(% % ... % %)", foldedPack(), symbol, symbol, CAST.admitting(expression()));
    };
  }

  private Node foldedPack() {
    return phrase("(%)", new Node.Expansion(expression()));
  }

  private Node vendorExpression() {
    Node name = parser.names.sourceName();
    return POSTFIX.phrase("%(%)", name, new Node.Items(parser.templates.argumentsUntilEnd()));
  }

  private Node requirementParameters() {
    List<Node> types = new ArrayList<>();
    while (!in.accept('_')) {
      types.add(parser.types.type());
    }
    return types.isEmpty() ? Node.NOTHING : phrase(" (%)", new Node.Items(types));
  }

  private Node requirements(Node parameters) {
    List<Node> requirements = new ArrayList<>();
    do {
      requirements.add(
          switch (in.next()) {
            case 'X' -> expressionRequirement();
            case 'T' -> phrase(" typename %;", parser.types.type());
            case 'Q' -> phrase(" requires %;", expression());
            default -> throw new Undecodable();
          });
    } while (!in.accept('E'));
    return phrase("requires% {% }", parameters, new Node.Bracketed(Node.joined(requirements)));
  }

  private Node expressionRequirement() {
    Node expression = expression();
    if (in.peek() != 'N' && in.peek() != 'R') {
      return phrase(" %;", expression);
    }
    Node noexcept = in.accept('N') ? text(" noexcept") : Node.NOTHING;
    Node result = in.accept('R') ? phrase(" -> %", parser.names.name(null)) : Node.NOTHING;
    return phrase(" {%}%%;", expression, noexcept, result);
  }
}
